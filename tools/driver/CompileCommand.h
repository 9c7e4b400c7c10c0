// `dcc SOURCE`: a module, an object, a library or text, with the files that go with it.
#pragma once

#include "tools/cache/Cache.h"
#include "tools/driver/OutputOptions.h"

namespace dcc::driver {

/// Takes the module from the cache, or else compiles it and keeps it there. `dependencyFlags` ask
/// Clang for a dependency file.
Result<cache::Entry> compileCached(CompileOptions options,
                                   const std::vector<std::string> &dependencyFlags = {});

/// `output` has been resolved. Its files appear together, or none does.
Status writeOutputs(const CompileOptions &options, const OutputOptions &output);

} // namespace dcc::driver
