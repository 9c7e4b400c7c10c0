// Gives each backend the source that it prefers, and unites what they compile to.
#pragma once

#include "runtime/module/Module.h"
#include "tools/cache/Inputs.h"
#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

/// As `compileToText`, with alternatives and HLSL.
Result<std::string> emitFromSources(const CompileOptions &options, std::string_view kind,
                                    std::string *reflection, cache::Inputs *inputs);

/// As `compileToModule`, with alternatives and HLSL.
Result<runtime::Module> compileSources(const CompileOptions &options,
                                       cache::Inputs *inputs = nullptr);

} // namespace dcc::driver
