// HLSL compute shaders. They go through glslang to the Vulkan backend, and never into the dialect.
#pragma once

#include "runtime/module/Module.h"
#include "tools/check/SourceFiles.h"
#include "tools/check/SourceOptions.h"

namespace dcc::hlsl {

/// A kernel and a Vulkan image for each function with `[numthreads]`. Diagnostics go to standard
/// error.
Result<runtime::Module> compile(const check::SourceOptions &options, check::SourceFiles &files,
                                bool optimizes);

/// One SPIR-V module, with an entry point for each kernel of such a module.
Result<std::string> link(const runtime::Module &module);

} // namespace dcc::hlsl
