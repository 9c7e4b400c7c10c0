#include "tools/cache/Inputs.h"

#include "runtime/support/Concat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MemoryBuffer.h"

#include <sys/stat.h>

using namespace llvm;

namespace dcc::cache {

std::string digest(StringRef bytes) {
  return toStringRef(BLAKE3::hash(arrayRefFromStringRef(bytes))).str();
}

Input Input::ofPresence(std::string path, sys::fs::file_type type) {
  bool isAbsent = type == sys::fs::file_type::status_error;
  return {Presence, std::move(path),
          concat(static_cast<int>(isAbsent ? sys::fs::file_type::file_not_found : type))};
}

Input Input::ofContent(std::string path, StringRef bytes) {
  return {Content, std::move(path), digest(bytes)};
}

Input Input::observe(Kind kind, std::string path) {
  if (kind == Presence) {
    sys::fs::file_type type = sys::fs::get_file_type(path);
    return ofPresence(std::move(path), type);
  }
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0)
    return {kind, std::move(path), ""};
  if (kind == Stamp)
    return {kind, std::move(path),
            concat(status.st_size, " ", status.st_ino, " ", status.st_mtim.tv_sec, ".",
                   status.st_mtim.tv_nsec, " ", status.st_ctim.tv_sec, ".",
                   status.st_ctim.tv_nsec)};
  // Reading a pipe would use it up.
  if (S_ISREG(status.st_mode))
    if (auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true))
      return ofContent(std::move(path), (*file)->getBuffer());
  return {kind, std::move(path), ""};
}

} // namespace dcc::cache
