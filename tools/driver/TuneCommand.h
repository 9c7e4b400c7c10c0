// `dcc tune`: searches for the hints that make one launch fastest, and saves them.
#pragma once

#include "tools/cli/Options.h"

namespace dcc::driver {

Status tuneCommand(std::span<const std::string> words);

} // namespace dcc::driver
