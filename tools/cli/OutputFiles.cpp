#include "tools/cli/OutputFiles.h"

#include "runtime/support/FileDescriptor.h"

#include <fcntl.h>

namespace fs = std::filesystem;

namespace dcc::cli {

static bool isStandardOutput(const std::string &path) {
  return path == "-" || path == "/dev/stdout";
}

Status checkOutputPath(const std::string &output, std::span<const std::string> inputs) {
  std::error_code absent;
  if (isStandardOutput(output))
    return {};
  if (fs::is_directory(output, absent))
    return systemError(concat("cannot write '", output, "'"), EISDIR);
  for (const std::string &input : inputs)
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent))
      return Error{ErrorCode::Usage,
                   concat("writing '", output, "' would overwrite the input '", input, "'"),
                   "choose another place for the output"};
  return {};
}

OutputFiles::~OutputFiles() {
  for (const Pending &file : pending)
    unlink(file.temporary.c_str());
}

int OutputFiles::createBeside(const fs::path &destination) {
  for (size_t attempt = pending.size();; ++attempt) {
    fs::path temporary = destination.parent_path() / concat(".dcc-", getpid(), "-", attempt);
    int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
      pending.push_back({temporary, destination});
    if (descriptor >= 0 || errno != EEXIST)
      return descriptor;
  }
}

Status OutputFiles::add(const std::string &path, std::initializer_list<std::string_view> parts) {
  std::string action = concat("cannot write '", path, "'");
  auto openFile = [&] {
    std::error_code failure;
    if (isStandardOutput(path))
      return dup(STDOUT_FILENO);
    if (fs::is_other(path, failure))
      return open(path.c_str(), O_WRONLY | O_CLOEXEC);
    // Through a symbolic link, it is the link's target that is replaced.
    fs::path destination = fs::weakly_canonical(path, failure);
    errno = failure.value();
    return failure ? -1 : createBeside(destination);
  };
  FileDescriptor file(openFile());
  if (!file.isOpen())
    return systemError(action, errno);
  for (std::string_view part : parts)
    if (!writeAll(file.get(), part))
      return systemError(action, errno);
  if (!file.close())
    return systemError(action, errno);
  return {};
}

Status OutputFiles::commit() {
  for (; !pending.empty(); pending.pop_back()) {
    const Pending &file = pending.back();
    if (rename(file.temporary.c_str(), file.destination.c_str()) != 0)
      return systemError(concat("cannot write '", file.destination.string(), "'"), errno);
  }
  return {};
}

} // namespace dcc::cli
