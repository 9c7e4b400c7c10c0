#include "tools/embed/Types.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <span>
#include <utility>

namespace dcc::embed {

using runtime::DataType;
using runtime::Field;
using Kind = DataType::Kind;

static std::string nameOfScalar(const DataType &type) {
  if (type.kind == Kind::Float)
    return type.size == 2 ? "dc_half" : type.size == 4 ? "float" : "double";
  return type.kind == Kind::Bool ? "bool" : type.str() + "_t";
}

/// <dotcompute/types.h> has these.
static bool isShortVector(const DataType &type) {
  return type.kind == Kind::Vector && type.count() >= 2 && type.count() <= 4;
}

std::string TypeWriter::nameOf(const DataType &type, const std::string &use) {
  if (type.isScalar())
    return nameOfScalar(type);
  if (isShortVector(type))
    return concat("dc_", type.element().str(), "x", type.count());
  for (const auto &[known, name] : defined)
    if (known == type)
      return name;
  std::string name = type.isSequence() ? defineArray(type, use) : defineStruct(type, use);
  defined.emplace_back(type, name);
  return name;
}

std::string TypeWriter::defineArray(const DataType &type, const std::string &use) {
  std::string element = nameOf(type.element(), use);
  std::string name = concat("dc_array", type.count(), "_", element);
  text += concat("#ifndef DC_DEFINED_", name, "\n#define DC_DEFINED_", name, "\nDC_ARRAY(", name,
                 ", ", element, ", ", type.count(), ");\n#endif\n\n");
  return name;
}

std::string TypeWriter::declareField(const DataType &type, const std::string &name,
                                     const std::string &use) {
  if (type.isSequence() && !isShortVector(type))
    return declareField(type.element(), concat(name, "[", type.count(), "]"), use);
  // The tag keeps a field's name from hiding its type in C++.
  bool isStruct = type.kind == Kind::Struct;
  return concat(isStruct ? "struct " : "", nameOf(type, use), " ", name);
}

/// Whether a compiler would not align the fields as they are.
static bool isPacked(const DataType &type) {
  return std::ranges::any_of(type.fields, [&](const Field &field) {
    return field.offset % field.type.alignment != 0 || field.type.alignment > type.alignment;
  });
}

std::string TypeWriter::defineStruct(const DataType &type, const std::string &use) {
  std::vector<std::string> path = toPath(type.name.empty() ? use : type.name);
  std::string name = claimName(join(path, "_"), taken);
  auto check = [&](const std::string &what, int64_t value) {
    return concat("DC_CHECK_LAYOUT(", what, " == ", value, ");\n");
  };
  std::string checks = check(concat("sizeof(", name, ")"), type.size) +
                       check(concat("__alignof__(", name, ")"), type.alignment);

  bool packs = isPacked(type);
  std::string body;
  std::set<std::string> members;
  int64_t end = 0, alignment = 1;
  // Bit-fields, and what a union has beyond its first member, are bytes with no meaning here.
  auto padTo = [&](int64_t offset, int64_t naturalAlignment) {
    if (std::cmp_greater(offset, llvm::alignTo(end, packs ? 1 : naturalAlignment)))
      body += concat("  unsigned char dc_hidden_", end, "[", offset - end, "];\n");
  };
  std::vector<Field> fields = type.fields;
  std::ranges::sort(fields, {}, &Field::offset);
  for (const Field &field : fields) {
    std::string member = claimName(toIdentifier(field.name), members);
    padTo(field.offset, field.type.alignment);
    body += concat("  ", declareField(field.type, member, concat(name, "_", member)), ";\n");
    checks += check(concat("offsetof(", name, ", ", member, ")"), field.offset);
    checks += check(concat("sizeof(((", name, " *)0)->", member, ")"), field.type.size);
    end = field.offset + field.type.size;
    alignment = std::max(alignment, field.type.alignment);
  }
  padTo(type.size, type.alignment);
  std::string attributes;
  if (packs || alignment != type.alignment)
    attributes =
        concat("__attribute__((", packs ? "packed, " : "", "aligned(", type.alignment, "))) ");

  std::string external, alias;
  if (path.size() > 1 && type.name.find('<') == std::string::npos) {
    external = concat("#ifdef __cplusplus\nusing ", name, " = ", join(path, "::"), ";\n#endif\n");
    alias =
        concat("#ifdef __cplusplus\nnamespace ", join(std::span(path).first(path.size() - 1), "::"),
               " {\nusing ", path.back(), " = ::", name, ";\n}\n#endif\n");
  }
  text += concat("#if defined(DC_EXTERNAL_", name, ")\n", external, "#elif !defined(DC_DEFINED_",
                 name, ")\n#define DC_DEFINED_", name, "\ntypedef struct ", attributes, name,
                 " {\n", body, "} ", name, ";\n", alias, "#endif\n", checks, "\n");
  return name;
}

} // namespace dcc::embed
