// Carries out C#'s directives.
#pragma once

#include "frontend/csharp/syntax/File.h"

namespace dcc::csharp {

/// Fills in the file's `code`, literals and pragmas. `symbols` are those that `#if` finds defined.
void preprocess(File &file, std::set<std::string> symbols, Messages &messages);

} // namespace dcc::csharp
