// Matches the names on a command line with those in a module.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

#include <span>

namespace dcc::launch {

/// By its qualified name, or by a short one that is unique. With no name, the only kernel.
Result<const runtime::Kernel *> chooseKernel(const runtime::Module &module, std::string_view name);

Result<size_t> findParameter(const runtime::Kernel &kernel, std::string_view name);

/// The value of each parameter, in order, from words of the form `name=VALUE`.
Result<std::vector<std::string>> matchAssignments(const runtime::Kernel &kernel,
                                                  std::span<const std::string> assignments);

/// As `span<const float32>`.
std::string describeType(const runtime::Parameter &parameter);

} // namespace dcc::launch
