#include "runtime/module/ModuleFile.h"

#include "runtime/module/Description.h"

#include <bit>
#include <boost/crc.hpp>
#include <cstddef>
#include <cstring>

namespace dcc::runtime {
namespace {

struct Header {
  char magic[kModuleMagic.size()];
  uint32_t version;
  /// Of every byte after this field.
  uint32_t checksum;
  uint64_t fileBytes;
  uint64_t descriptionBytes;
};
static_assert(sizeof(Header) == 32 && std::endian::native == std::endian::little);

uint32_t checksumOf(std::string_view file) {
  file.remove_prefix(offsetof(Header, fileBytes));
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size());
  return crc.checksum();
}

Result<Header> readHeader(std::string_view file, std::string_view name) {
  auto refuse = [&](const auto &...why) {
    return Error{ErrorCode::BadInput, concat("'", name, "' ", why...),
                 "make the module with `dcc SOURCE -o FILE.dcm`"};
  };
  if (file.empty())
    return refuse("is empty, so it is not a dcc module");
  if (!kModuleMagic.starts_with(file.substr(0, kModuleMagic.size())))
    return refuse("is not a dcc module");
  if (file.size() < sizeof(Header))
    return refuse("is truncated: it ends inside its header");

  Header header{};
  std::memcpy(&header, file.data(), sizeof(Header));
  if (header.version > kModuleFormatVersion)
    return Error{ErrorCode::Unsupported,
                 concat("'", name, "' has format version ", header.version,
                        ", but this runtime reads up to version ", kModuleFormatVersion),
                 "use a newer dcc, or compile the source again with this one"};
  if (file.size() < header.fileBytes)
    return refuse("is truncated: it has ", file.size(), " of ", header.fileBytes, " bytes");
  if (header.checksum != checksumOf(file))
    return refuse("is corrupt: its checksum does not match");
  if (header.version == 0 || header.descriptionBytes > file.size() - sizeof(Header))
    return refuse("is corrupt: its header is invalid");
  return header;
}

} // namespace

std::string encodeModule(const Module &module) {
  std::string description = writeDescription(module);
  std::string file = std::string(sizeof(Header), '\0') + description;
  for (const Image &image : module.images)
    file += image.bytes;

  Header header{{}, kModuleFormatVersion, 0, file.size(), description.size()};
  kModuleMagic.copy(header.magic, kModuleMagic.size());
  std::memcpy(file.data(), &header, sizeof(Header));
  header.checksum = checksumOf(file);
  std::memcpy(file.data(), &header, sizeof(Header));
  return file;
}

Result<Module> decodeModule(std::string_view bytes, std::string_view name) {
  Header header = DCC_TRY(readHeader(bytes, name));
  bytes.remove_prefix(sizeof(Header));
  Result<Module> module = readDescription(bytes.substr(0, header.descriptionBytes),
                                          bytes.substr(header.descriptionBytes));
  if (!module.ok())
    return Error{ErrorCode::BadInput,
                 concat("'", name, "' has an invalid description: ", module.error().cause)};
  return module;
}

} // namespace dcc::runtime
