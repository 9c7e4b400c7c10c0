#pragma once

#include "tools/cache/Inputs.h"
#include "tools/check/SourceFiles.h"
#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

/// All on the disk that a finished compilation depended on: its sources, their `.editorconfig`
/// files, the compiler with its libraries and plugins, and the backends' tools.
cache::Inputs listInputs(const CompileOptions &options, const check::SourceFiles &files);

} // namespace dcc::driver
