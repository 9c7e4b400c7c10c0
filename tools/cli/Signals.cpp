#include "tools/cli/Signals.h"

#include "runtime/support/FileDescriptor.h"
#include "tools/cli/Console.h"
#include "tools/cli/HeldMessages.h"

#include <atomic>
#include <charconv>
#include <csignal>
#include <memory>

namespace dcc::cli {
namespace {

std::atomic<const CrashScope *> innermostScope = nullptr;
/// The first thread to crash.
std::atomic<pid_t> reporter = 0;

class AlternateStack {
public:
  AlternateStack() {
    stack_t stack = {.ss_sp = memory.get(), .ss_flags = 0, .ss_size = kBytes};
    sigaltstack(&stack, &previous);
  }
  ~AlternateStack() { sigaltstack(&previous, nullptr); }

private:
  static constexpr size_t kBytes = size_t{256} << 10;
  std::unique_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(kBytes);
  stack_t previous = {};
};

void reportAndExit(int signal, siginfo_t *info, void *) {
  pid_t first = 0;
  if (!reporter.compare_exchange_strong(first, gettid())) {
    // Another thread is about to exit; or this one has crashed again, in the handler.
    while (first != gettid())
      pause();
    _exit(kExitFailure);
  }
  HeldMessages::releaseInHandler();
  bool isAccess = signal == SIGSEGV || signal == SIGBUS;
  Crash crash{signal, isAccess ? static_cast<const char *>(info->si_addr) : nullptr};
  writeInHandler(program_invocation_short_name, ": error: ");
  if (const CrashScope *scope = innermostScope)
    scope->explain(crash);
  else
    writeInHandler("internal error: ", crash.cause());
  writeInHandler("\n");
  _exit(kExitFailure);
}

} // namespace

void installSignalHandlers() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  useAlternateSignalStack();
  struct sigaction action = {};
  action.sa_sigaction = reportAndExit;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

void useAlternateSignalStack() { thread_local AlternateStack stack; }

std::string_view Crash::cause() const {
  switch (signal) {
  case SIGSEGV:
  case SIGBUS:
    return "an invalid memory access";
  case SIGFPE:
    return "an integer division by zero, or one that overflows";
  case SIGABRT:
    return "an abort";
  default:
    return "a trap or an illegal instruction";
  }
}

CrashScope::CrashScope(std::function<void(const Crash &)> explain)
    : explain(std::move(explain)), outer(innermostScope.exchange(this)) {}

CrashScope::~CrashScope() { innermostScope = outer; }

void writePartInHandler(std::string_view text) { writeAll(STDERR_FILENO, text); }

void writePartInHandler(int64_t number) {
  char digits[sizeof("-9223372036854775808")];
  writePartInHandler({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

} // namespace dcc::cli
