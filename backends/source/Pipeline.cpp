#include "backends/source/Pipeline.h"

#include "backends/cuda/Pipeline.h"
#include "backends/portable/Passes.h"
#include "backends/source/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "passes/Pipeline.h"

using namespace mlir;

namespace dcc {

void buildSourcePipeline(OpPassManager &pm, bool variesLoops) {
  OpPassManager &kernel = pm.nest<KernelOp>();
  kernel.addPass(portable::createFlattenPointersPass({.wideOffsets = true}));
  kernel.addPass(source::createFenceOrdersPass());
  if (variesLoops)
    kernel.addPass(source::createVaryLoopsPass());
  addCleanUpPasses(kernel);
  kernel.addPass(source::createWidenPass());
}

void buildLowerToCudaSourcePipeline(OpPassManager &pm) {
  buildCudaSyncPipeline(pm);
  buildSourcePipeline(pm);
}

void registerSourcePipeline() {
  source::registerSourcePasses();
  registerLowering<PrepareOptions>(
      "dc-lower-to-cuda-source", "Prepares kernels, and leaves only what CUDA C can express",
      [](OpPassManager &pm, const PrepareOptions &) { buildLowerToCudaSourcePipeline(pm); });
}

} // namespace dcc
