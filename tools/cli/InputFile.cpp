#include "tools/cli/InputFile.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>

namespace dcc::cli {

Result<InputFile> InputFile::open(const std::string &path) {
  FileDescriptor file(path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.isOpen())
    return systemError(concat("cannot open '", path, "'"), errno);
  return InputFile(std::move(file), path);
}

Result<size_t> InputFile::readInto(std::span<char> bytes) {
  size_t filled = 0;
  while (filled < bytes.size()) {
    ssize_t count = read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (count == 0)
      break;
    if (count > 0)
      filled += count;
    else if (errno != EINTR)
      return systemError(concat("cannot read '", name, "'"), errno);
  }
  return filled;
}

Result<std::string> InputFile::readUpTo(size_t count) {
  constexpr size_t kStep = size_t{64} << 10;
  std::string bytes;
  size_t filled = 0;
  while (filled == bytes.size() && filled < count) {
    bytes.resize(std::min(count, filled + kStep));
    filled += DCC_TRY(readInto(std::span(bytes).subspan(filled)));
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<int64_t> InputFile::bytesLeft() const {
  struct stat status = {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  return status.st_size - lseek(file.get(), 0, SEEK_CUR);
}

} // namespace dcc::cli
