#include "tools/npy/Dtype.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace dcc::npy {

using runtime::DataType;
using Kind = Literal::Kind;

static Error invalid(std::string_view what, const Literal &literal) {
  constexpr size_t kShown = 60;
  return {ErrorCode::BadInput, concat(literal.source.substr(0, kShown), " is not a valid ", what)};
}

Result<Shape> readShape(const Literal &tuple) {
  if (tuple.kind != Kind::Tuple)
    return invalid("shape", tuple);
  Shape shape;
  for (const Literal &item : tuple.items) {
    std::string_view digits = item.source;
    if (digits.ends_with('L')) // Python 2's long
      digits.remove_suffix(1);
    int64_t size = -1;
    if (std::from_chars(digits.begin(), digits.end(), size).ptr != digits.end() || size < 0)
      return invalid("shape", tuple);
    shape.push_back(size);
  }
  return shape;
}

std::string writeShape(const Shape &shape) {
  return concat("(", join(shape, ", "), shape.size() == 1 ? ",)" : ")");
}

int64_t countItems(const Shape &shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    if (__builtin_mul_overflow(count, size, &count))
      count = INT64_MAX;
  return count;
}

/// Reads `<f4` or its like. A size in other units than bytes (strings) matches no kernel's type.
static Result<Dtype> readPlain(const Literal &descr) {
  std::string_view text = descr.text;
  Dtype type;
  type.bigEndian = text.starts_with('>');
  text.remove_prefix(text.find_first_of("<>|=") == 0 ? 1 : 0);
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0)
    return invalid("dtype", descr);
  type.kind = text[0];
  std::string_view digits = text.substr(1, text.find('[') - 1);
  uint32_t size = 0;
  if (std::from_chars(digits.begin(), digits.end(), size).ptr != digits.end())
    return invalid("dtype", descr);
  type.size = size;
  return type;
}

static Result<Dtype> readSubarray(const Literal &descr, const Literal &shape) {
  Dtype type = DCC_TRY(Dtype::fromDescr(descr));
  type.count = countItems({type.count, countItems(DCC_TRY(readShape(shape)))});
  return type;
}

/// Reads `(name, descr)` or `(name, descr, shape)`. The name may be `(title, name)`.
static Result<Dtype> readField(const Literal &field) {
  const std::vector<Literal> &parts = field.items;
  if (parts.size() != 2 && parts.size() != 3)
    return invalid("field", field);
  const Literal &name = parts[0].items.size() == 2 ? parts[0].items[1] : parts[0];
  if (name.kind != Kind::String)
    return invalid("field", field);
  Dtype type =
      DCC_TRY(parts.size() == 2 ? Dtype::fromDescr(parts[1]) : readSubarray(parts[1], parts[2]));
  type.name = name.text;
  return type;
}

static Result<Dtype> readStructured(const Literal &descr) {
  Dtype type;
  type.kind = Dtype::kStructured;
  for (const Literal &item : descr.items) {
    Dtype field = DCC_TRY(readField(item));
    int64_t bytes = countItems({field.size, field.count});
    if (bytes > INT32_MAX - type.size)
      return Error{ErrorCode::BadInput, "one item takes 2 GiB or more"};
    field.offset = std::exchange(type.size, type.size + bytes);
    if (!field.name.empty() || field.kind != Dtype::kRawBytes)
      type.fields.push_back(std::move(field));
  }
  return type;
}

Result<Dtype> Dtype::fromDescr(const Literal &descr) {
  if (descr.kind == Kind::String)
    return readPlain(descr);
  if (descr.kind == Kind::List)
    return readStructured(descr);
  if (descr.kind == Kind::Tuple && descr.items.size() == 2)
    return readSubarray(descr.items[0], descr.items[1]);
  return invalid("dtype", descr);
}

static std::string itemName(const Dtype &type) {
  auto describeField = [](const Dtype &field) { return field.name + ": " + field.str(); };
  switch (type.kind) {
  case Dtype::kStructured:
    return concat("{", join(type.fields, ", ", describeField), "}");
  case 'b':
    return "bool";
  case 'i':
    return concat("int", type.size * 8);
  case 'u':
    return concat("uint", type.size * 8);
  case 'f':
    return concat("float", type.size * 8);
  case 'c':
    return concat("complex", type.size * 8);
  case 'O':
    return "Python objects";
  case 'S':
  case 'U':
    return "strings";
  case 'M':
    return "datetime64";
  case 'm':
    return "timedelta64";
  default:
    return concat(type.kind, type.size);
  }
}

std::string Dtype::str() const {
  return count == 1 ? itemName(*this) : concat(itemName(*this), "[", count, "]");
}

Shape shapeOf(const DataType &type) {
  Shape shape;
  for (const DataType *level = &type; level->isSequence(); level = &level->element())
    shape.push_back(level->count());
  return shape;
}

char kindLetter(const DataType &scalar) {
  switch (scalar.kind) {
  case DataType::Kind::Bool:
    return 'b';
  case DataType::Kind::Signed:
    return 'i';
  case DataType::Kind::Unsigned:
    return 'u';
  default:
    return 'f';
  }
}

static std::string rawBytesDescr(int64_t size) { return concat("'|V", size, "'"); }

/// A `descr` cannot say that fields overlap, as a union's do, or share a name: those are raw bytes.
static std::string structDescr(const DataType &type) {
  std::vector<std::string> entries;
  std::set<std::string> names = {""};
  int64_t end = 0;
  auto padTo = [&](int64_t offset) {
    if (offset > end)
      entries.push_back(concat("('', ", rawBytesDescr(offset - end), ")"));
  };
  for (const runtime::Field &field : type.fields) {
    if (field.offset < end || !names.insert(field.name).second)
      return rawBytesDescr(type.size);
    padTo(field.offset);
    std::string subarray = field.type.isSequence() ? ", " + writeShape(shapeOf(field.type)) : "";
    entries.push_back(concat("(", quote(field.name), ", ", descrOf(field.type), subarray, ")"));
    end = field.offset + field.type.size;
  }
  padTo(type.size);
  return type.fields.empty() ? rawBytesDescr(type.size) : concat("[", join(entries, ", "), "]");
}

std::string descrOf(const DataType &type) {
  const DataType &item = type.innermost();
  if (!item.isScalar())
    return structDescr(item);
  return concat("'", item.size == 1 ? '|' : '<', kindLetter(item), item.size, "'");
}

} // namespace dcc::npy
