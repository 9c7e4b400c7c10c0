// The last passes before a kernel is printed as source.
#pragma once

#include "mlir/Pass/PassManager.h"

namespace dcc {

/// Takes kernels that have only the barriers and warp operations of their target.
void buildSourcePipeline(mlir::OpPassManager &pm, bool variesLoops = false);

/// Takes the output of `buildPreparePipeline`.
void buildLowerToCudaSourcePipeline(mlir::OpPassManager &pm);

/// Registers the passes, and the way from a frontend to CUDA C as `dc-lower-to-cuda-source`.
void registerSourcePipeline();

} // namespace dcc
