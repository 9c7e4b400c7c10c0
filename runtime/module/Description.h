// The JSON part of a .dcm file.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

#include <string_view>

namespace dcc::runtime {

/// Places the images one after another, in order.
std::string writeDescription(const Module &module);

/// Ignores keys that it does not know. `payload` holds the images.
Result<Module> readDescription(std::string_view text, std::string_view payload);

} // namespace dcc::runtime
