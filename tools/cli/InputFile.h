#pragma once

#include "runtime/support/FileDescriptor.h"
#include "runtime/support/Status.h"

#include <optional>
#include <span>

namespace dcc::cli {

/// A file or a pipe, read once from its start.
class InputFile {
public:
  /// `-` is standard input.
  static Result<InputFile> open(const std::string &path);

  const std::string &path() const { return name; }

  /// Returns the count, which is short only at the end of the file.
  Result<size_t> readInto(std::span<char> bytes);
  Result<std::string> readUpTo(size_t count);

  /// Unknown for a pipe.
  std::optional<int64_t> bytesLeft() const;

private:
  InputFile(FileDescriptor file, std::string name) : file(std::move(file)), name(std::move(name)) {}

  FileDescriptor file;
  std::string name;
};

} // namespace dcc::cli
