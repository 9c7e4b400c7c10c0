// What a tool says, and the status that it exits with.
#pragma once

#include "runtime/support/Status.h"

namespace dcc::cli {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

/// Writes to standard output, at once.
Status print(std::string_view text);

/// Writes "tool: `severity`: `message`" to standard error.
void say(std::string_view severity, std::string_view message);

/// For a failure whose diagnostics have been printed.
inline Error alreadyReported() { return {ErrorCode::BadInput, ""}; }

/// Says what went wrong, if anything did, and returns the exit status.
int finish(const Status &status);

} // namespace dcc::cli
