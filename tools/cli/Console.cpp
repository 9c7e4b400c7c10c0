#include "tools/cli/Console.h"

#include "runtime/support/FileDescriptor.h"

namespace dcc::cli {

Status print(std::string_view text) {
  if (!writeAll(STDOUT_FILENO, text))
    return systemError("cannot write to standard output", errno);
  return {};
}

void say(std::string_view severity, std::string_view message) {
  writeAll(STDERR_FILENO,
           concat(program_invocation_short_name, ": ", severity, ": ", message, "\n"));
}

int finish(const Status &status) {
  if (status.ok())
    return 0;
  const Error &error = status.error();
  if (!error.cause.empty())
    say("error", error.cause);
  if (!error.remedy.empty())
    say("note", error.remedy);
  return error.code == ErrorCode::Usage ? kExitUsage : kExitFailure;
}

} // namespace dcc::cli
