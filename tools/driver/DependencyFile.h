// The file that -MD asks for. Clang writes it for one source of its own, and dcc for the others.
#pragma once

#include "tools/cache/Inputs.h"
#include "tools/driver/OutputOptions.h"

namespace dcc::driver {

/// Empty unless Clang is to write the file.
std::vector<std::string> getDependencyFlags(const CompileOptions &options,
                                            const OutputOptions &output);

/// A rule for Make, by which the targets depend on each file that was read.
std::string writeDependencies(const CompileOptions &options, const OutputOptions &output,
                              const cache::Inputs &inputs);

} // namespace dcc::driver
