// What becomes of the writable spans after a launch.
#pragma once

#include "tools/launch/Arguments.h"
#include "tools/launch/LaunchOptions.h"

namespace dcc::launch {

/// Finds before the launch what would stop `writeOutputs`, or make it overwrite an input.
Status checkOutputs(const LaunchOptions &options, std::span<const Argument> arguments);

/// Writes every `directory/<name>.npy`, or none.
Status writeOutputs(const std::string &directory, std::span<const Argument> arguments);

/// A line for each writable span.
std::string previewOutputs(std::span<const Argument> arguments);

} // namespace dcc::launch
