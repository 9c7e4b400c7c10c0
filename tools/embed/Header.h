// The header with an object's typed launchers, for C and for C++.
#pragma once

#include "tools/embed/Names.h"

#include <span>

namespace dcc::embed {

std::string writeHeader(std::span<const Export> exports);

} // namespace dcc::embed
