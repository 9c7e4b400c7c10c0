#include "tools/cli/ChildProcess.h"

#include "tools/cli/Console.h"
#include "tools/cli/MemoryFile.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace dcc::cli {

/// The child's exit status when its file holds an error: the code, the cause, a NUL and the remedy.
static constexpr int kExitWithError = 3;

[[noreturn]] static void answer(int file, Result<std::string> result) {
  std::fflush(nullptr);
  if (result.ok())
    _exit(writeAll(file, *result) ? 0 : kExitUsage);
  const auto &[code, cause, remedy] = result.error();
  _exit(writeAll(file, static_cast<char>(code) + cause + '\0' + remedy) ? kExitWithError
                                                                        : kExitUsage);
}

Result<std::string> runInChild(const std::function<Result<std::string>()> &work) {
  MemoryFile file;
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  pid_t child = file.descriptor() >= 0 ? fork() : -1;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    answer(file.descriptor(), work());
  }
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    return systemError("cannot run a child process", errno);
  if (WIFSIGNALED(status))
    return Error{ErrorCode::System, concat("a child process ended: ", strsignal(WTERMSIG(status)))};
  // That is how a crash handler leaves.
  if (WEXITSTATUS(status) == kExitFailure)
    return alreadyReported();

  std::string bytes = file.read();
  if (WEXITSTATUS(status) == 0)
    return bytes;
  size_t end = bytes.find('\0', 1);
  if (WEXITSTATUS(status) != kExitWithError || end == std::string::npos)
    return Error{ErrorCode::System, "a child process could not pass on its result"};
  return Error{static_cast<ErrorCode>(bytes[0]), bytes.substr(1, end - 1), bytes.substr(end + 1)};
}

} // namespace dcc::cli
