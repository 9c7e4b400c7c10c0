// Says what a kernel did wrong.
#pragma once

#include "tools/cli/Signals.h"
#include "tools/launch/Arguments.h"

namespace dcc::launch {

/// For a `CrashScope` around a launch.
void explainCrash(const cli::Crash &crash, const runtime::Kernel &kernel,
                  std::span<const Argument> arguments);

/// Finds writes that were out of bounds, but too near to reach a guard.
Status checkForStrayWrites(const runtime::Kernel &kernel, std::span<const Argument> arguments);

} // namespace dcc::launch
