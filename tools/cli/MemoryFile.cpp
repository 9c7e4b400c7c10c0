#include "tools/cli/MemoryFile.h"

#include "runtime/support/Concat.h"

#include <sys/mman.h>

namespace dcc::cli {

MemoryFile::MemoryFile() : file(memfd_create("dcc", MFD_CLOEXEC)) {}

std::string MemoryFile::path() const { return concat("/proc/self/fd/", file.get()); }

std::string MemoryFile::read() const {
  std::string text;
  forEachPiece([&](std::string_view piece) { text += piece; });
  return text;
}

} // namespace dcc::cli
