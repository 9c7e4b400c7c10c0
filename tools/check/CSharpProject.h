// Gathers the files of a C# compilation, with what their projects say of warnings.
#pragma once

#include "frontend/csharp/Frontend.h"
#include "tools/check/SourceFiles.h"
#include "tools/check/SourceOptions.h"

namespace dcc::check {

Result<std::vector<CSharpSource>> readCSharpSources(const SourceOptions &options,
                                                    SourceFiles &files);

} // namespace dcc::check
