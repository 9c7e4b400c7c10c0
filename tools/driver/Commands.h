#pragma once

#include "runtime/support/Status.h"

#include <span>

namespace dcc::driver {

/// Does what the words after `dcc` say.
Status runCommand(std::span<const std::string> words);

} // namespace dcc::driver
