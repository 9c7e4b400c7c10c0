#pragma once

#include <cerrno>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace dcc {

/// Owns what `open` or its like returned, which may be -1.
class FileDescriptor {
public:
  explicit FileDescriptor(int number) : number(number) {}
  FileDescriptor(FileDescriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  ~FileDescriptor() { close(); }

  int get() const { return number; }
  bool isOpen() const { return number >= 0; }

  /// False, with `errno` set, if a delayed write failed.
  bool close() { return !isOpen() || ::close(std::exchange(number, -1)) == 0; }

private:
  int number;
};

/// False, with `errno` set, unless every byte was written. A signal handler may call it.
inline bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0)
      bytes.remove_prefix(written);
  }
  return true;
}

} // namespace dcc
