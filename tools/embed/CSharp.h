// The C# file with a library's launchers.
#pragma once

#include "tools/embed/Names.h"

#include <span>

namespace dcc::embed {

/// `library` is the file's name. If the kernels are `fromCSharp`, the program has their structs;
/// otherwise a launcher takes any unmanaged type of the right size.
std::string writeCSharp(std::span<const Export> exports, std::string_view library, bool fromCSharp);

} // namespace dcc::embed
