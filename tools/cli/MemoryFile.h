#pragma once

#include "runtime/support/FileDescriptor.h"

#include <string>

namespace dcc::cli {

/// A file in memory, which other code can open by its path.
class MemoryFile {
public:
  MemoryFile();

  int descriptor() const { return file.get(); }
  std::string path() const;
  std::string read() const;
  /// Calls `use` with each piece of the file. It allocates nothing itself.
  void forEachPiece(const auto &use) const {
    char piece[4096];
    off_t done = 0;
    for (ssize_t count = 0; (count = pread(file.get(), piece, sizeof piece, done)) > 0;
         done += count)
      use(std::string_view(piece, count));
  }

private:
  FileDescriptor file;
};

} // namespace dcc::cli
