// From a source file to text or a module. Diagnostics go to standard error.
#pragma once

#include "runtime/module/Module.h"
#include "tools/cache/Inputs.h"
#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

/// `kind` is one of `listEmitKinds`. If `reflection` is given, it gets what `--reflect` writes.
/// If `inputs` is given, it gets all on the disk that the result and the messages depend on.
Result<std::string> compileToText(const CompileOptions &options, std::string_view kind,
                                  std::string *reflection, cache::Inputs *inputs);

Result<runtime::Module> compileToModule(const CompileOptions &options, cache::Inputs *inputs);

/// The passes that `options` select, as `dcc-opt --pass-pipeline` takes them.
Result<std::string> describePipeline(const CompileOptions &options);

} // namespace dcc::driver
