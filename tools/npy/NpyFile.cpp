#include "tools/npy/NpyFile.h"

#include "runtime/support/GuardedMemory.h"
#include "runtime/support/Rounding.h"

#include <algorithm>
#include <cstring>

namespace dcc::npy {

static constexpr std::string_view kMagic = "\x93NUMPY";
static constexpr std::string_view kZipMagic = "PK\3\4";
static constexpr size_t kMaxHeaderBytes = size_t{1} << 20;
static constexpr size_t kMaxDimensions = 64;
static constexpr size_t kDataAlignment = 64;
/// Before it, headers are Latin-1.
static constexpr int kUtf8Version = 3;

static size_t lengthFieldBytes(int version) { return version == 1 ? 2 : 4; }

static Error refuse(const cli::InputFile &file, const auto &...why) {
  return {ErrorCode::BadInput, concat("'", file.path(), "' ", why...)};
}

static Error truncatedData(const cli::InputFile &file, int64_t found, int64_t needed) {
  return refuse(file, "is truncated: it has ", found, " of ", needed, " bytes of data");
}

static Result<std::string> readHeaderBytes(cli::InputFile &file, size_t count) {
  std::string bytes = DCC_TRY(file.readUpTo(count));
  if (bytes.size() < count)
    return refuse(file, "is truncated: it ends inside its header");
  return bytes;
}

static Result<int> readVersion(cli::InputFile &file) {
  std::string magic = DCC_TRY(file.readUpTo(kMagic.size()));
  if (magic.empty())
    return refuse(file, "is empty, so it is not a .npy file");
  if (!kMagic.starts_with(magic)) {
    Error error = refuse(file, magic.starts_with(kZipMagic) ? "is a .npz archive, not" : "is not",
                         " a .npy file");
    error.remedy = "write one array to it with numpy.save";
    return error;
  }
  std::string version = DCC_TRY(readHeaderBytes(file, 2));
  int major = static_cast<uint8_t>(version[0]);
  int minor = static_cast<uint8_t>(version[1]);
  if (major < 1 || major > kUtf8Version || minor != 0)
    return refuse(file, "has .npy version ", major, ".", minor, ", but dcc reads 1.0 to 3.0");
  return major;
}

static Result<std::string> readHeaderText(cli::InputFile &file) {
  int version = DCC_TRY(readVersion(file));
  std::string field = DCC_TRY(readHeaderBytes(file, lengthFieldBytes(version)));
  uint32_t length = 0;
  std::memcpy(&length, field.data(), field.size());
  if (length > kMaxHeaderBytes)
    return refuse(file, "has a header of ", length, " bytes, and the limit is ", kMaxHeaderBytes);
  std::string text = DCC_TRY(readHeaderBytes(file, length));
  return version == kUtf8Version ? text : latin1ToUtf8(text);
}

static Result<const Literal *> lookUp(const Literal &dict, std::string_view key) {
  for (size_t i = 0; dict.kind == Literal::Kind::Dict && i < dict.items.size(); i += 2)
    if (dict.items[i].text == key)
      return &dict.items[i + 1];
  return Error{ErrorCode::BadInput, concat("it has no '", key, "'")};
}

static Result<Header> parseHeader(std::string_view text) {
  Literal dict = DCC_TRY(parseLiteral(text));
  const Literal &descr = *DCC_TRY(lookUp(dict, "descr"));
  Dtype dtype = DCC_TRY(Dtype::fromDescr(descr));
  Shape shape = DCC_TRY(readShape(*DCC_TRY(lookUp(dict, "shape"))));
  if (shape.size() > kMaxDimensions)
    return Error{ErrorCode::BadInput, concat("it has more than ", kMaxDimensions, " dimensions")};
  std::string_view order = DCC_TRY(lookUp(dict, "fortran_order"))->source;
  if (order != "True" && order != "False")
    return Error{ErrorCode::BadInput, "'fortran_order' is neither True nor False"};
  return Header{std::string(descr.source), dtype, shape, order == "True"};
}

Result<Header> Header::forElements(const runtime::DataType &element, Shape shape) {
  std::ranges::copy(shapeOf(element), std::back_inserter(shape));
  std::string descr = descrOf(element);
  Dtype dtype = DCC_TRY(Dtype::fromDescr(DCC_TRY(parseLiteral(descr))));
  return Header{descr, dtype, shape};
}

static int64_t dataBytes(const Header &header) {
  return countItems({countItems(header.shape), header.dtype.size});
}

Result<Header> readHeader(cli::InputFile &file) {
  Result<Header> header = parseHeader(DCC_TRY(readHeaderText(file)));
  if (!header.ok())
    return refuse(file, "has an invalid header: ", header.error().cause);
  if (std::optional<int64_t> left = file.bytesLeft(); left && *left < dataBytes(*header))
    return truncatedData(file, *left, dataBytes(*header));
  return header;
}

/// Where the item at `index` in C order lies in Fortran order.
static int64_t toFortranIndex(int64_t index, const Shape &shape) {
  int64_t result = 0;
  for (auto size = shape.rbegin(); size != shape.rend(); index /= *size++)
    result = result * *size + index % *size;
  return result;
}

static Status readData(cli::InputFile &file, std::span<char> bytes) {
  auto found = static_cast<int64_t>(DCC_TRY(file.readInto(bytes)));
  if (found < std::ssize(bytes))
    return truncatedData(file, found, std::ssize(bytes));
  return {};
}

static Result<GuardedMemory> allocateStaging(const Header &header) {
  return GuardedMemory::allocate(dataBytes(header), 0, GuardedMemory::Pages::Small);
}

Status readItems(cli::InputFile &file, const Header &header, const Conversion &conversion,
                 std::span<char> memory) {
  if (conversion.isCopy() && !header.fortranOrder)
    return readData(file, memory);
  GuardedMemory staging = DCC_TRY(allocateStaging(header));
  std::span<char> data = staging.usable().first(dataBytes(header));
  DCC_TRY(readData(file, data));
  for (int64_t i = 0, count = countItems(header.shape); i < count; ++i) {
    int64_t source = header.fortranOrder ? toFortranIndex(i, header.shape) : i;
    conversion.toMemory(data.data() + source * conversion.fileItemBytes,
                        memory.data() + i * conversion.memoryItemBytes);
  }
  return {};
}

static std::string encodeHeader(const Header &header) {
  std::string text = concat("{'descr': ", header.descr,
                            ", 'fortran_order': False, 'shape': ", writeShape(header.shape), ", }");
  bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  int version = !isAscii ? kUtf8Version : text.size() + kDataAlignment <= UINT16_MAX ? 1 : 2;

  std::string start = concat(kMagic, static_cast<char>(version), '\0');
  size_t textOffset = start.size() + lengthFieldBytes(version);
  size_t length = roundUp(textOffset + text.size() + 1, kDataAlignment) - textOffset;
  start.append(reinterpret_cast<const char *>(&length), lengthFieldBytes(version));
  text.resize(length - 1, ' ');
  return start + text + "\n";
}

Status writeArray(cli::OutputFiles &files, const std::string &path, const Header &header,
                  const Conversion &conversion, std::span<const char> memory) {
  if (conversion.isCopy())
    return files.add(path, {encodeHeader(header), {memory.data(), memory.size()}});
  GuardedMemory staging = DCC_TRY(allocateStaging(header));
  std::span<char> data = staging.usable().first(dataBytes(header));
  for (int64_t i = 0, count = countItems(header.shape); i < count; ++i)
    conversion.toFile(memory.data() + i * conversion.memoryItemBytes,
                      data.data() + i * conversion.fileItemBytes);
  return files.add(path, {encodeHeader(header), {data.data(), data.size()}});
}

} // namespace dcc::npy
