// The file that `dcc tune` writes: hints for each kernel on each backend.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

/// By kernel, and then by backend.
using Tuning = std::map<std::string, std::map<std::string, Hints>>;

/// Empty if `path` is.
Result<Tuning> readTuning(const std::string &path);
std::string writeTuning(const Tuning &tuning);

/// Gives the kernels their hints for `backend`: those of `tuning`, and then `overrides`.
void applyTuning(mlir::ModuleOp module, std::string_view backend, Tuning tuning,
                 const Hints &overrides);

} // namespace dcc::driver
