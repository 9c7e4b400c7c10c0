// Turns every signal that a tool can bring on itself into a message and exit status 1.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace dcc::cli {

/// Catches crashes, and makes a closed pipe or a file size limit an ordinary write error.
void installSignalHandlers();

/// Lets the calling thread report that its stack has overflowed.
void useAlternateSignalStack();

struct Crash {
  int signal;
  /// The address that was accessed, for SIGSEGV and SIGBUS.
  const char *address;

  /// As "an invalid memory access".
  std::string_view cause() const;
};

/// While it lives, `explain` words the message for a crash on any thread. It runs in a signal
/// handler, so it may not allocate: it writes with `writeInHandler`.
class CrashScope {
public:
  explicit CrashScope(std::function<void(const Crash &)> explain);
  CrashScope(const CrashScope &) = delete;
  ~CrashScope();

  const std::function<void(const Crash &)> explain;

private:
  const CrashScope *outer;
};

void writePartInHandler(std::string_view text);
void writePartInHandler(int64_t number);
void writeInHandler(const auto &...parts) { (writePartInHandler(parts), ...); }

} // namespace dcc::cli
