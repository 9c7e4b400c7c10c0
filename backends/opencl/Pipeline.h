// The pipeline from prepared kernels to those that OpenCL C can express.
#pragma once

#include "mlir/Pass/PassManager.h"

namespace dcc {

/// Takes the output of `buildPreparePipeline`.
/// Code that `isForDriver`, and not for a person, also steers clear of drivers' faults.
void buildLowerToOpenClPipeline(mlir::OpPassManager &pm, bool isForDriver);

/// Registers the whole way from a frontend as `dc-lower-to-opencl`.
void registerOpenClPipeline();

} // namespace dcc
