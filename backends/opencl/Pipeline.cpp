#include "backends/opencl/Pipeline.h"

#include "backends/portable/Pipeline.h"
#include "backends/ring/Passes.h"
#include "backends/source/Pipeline.h"
#include "dialects/dotcompute/Ops.h"
#include "passes/Passes.h"
#include "passes/Pipeline.h"

using namespace mlir;

namespace dcc {

void buildLowerToOpenClPipeline(OpPassManager &pm, bool isForDriver) {
  pm.addPass(createSelectKernelsPass({.backend = "opencl"}));
  pm.addNestedPass<KernelOp>(ring::createMakeStepPass({.batchTarget = "opencl"}));
  PortableOptions portable;
  portable.target = "opencl";
  buildPortablePipeline(pm, portable);
  buildSourcePipeline(pm, /*variesLoops=*/isForDriver);
}

void registerOpenClPipeline() {
  registerLowering<PrepareOptions>("dc-lower-to-opencl",
                                   "Prepares kernels, and leaves only what OpenCL C can express",
                                   [](OpPassManager &pm, const PrepareOptions &) {
                                     buildLowerToOpenClPipeline(pm, /*isForDriver=*/false);
                                   });
}

} // namespace dcc
