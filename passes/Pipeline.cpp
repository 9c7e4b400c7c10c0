#include "passes/Pipeline.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "passes/Extensions.h"
#include "passes/Passes.h"
#include "passes/hints/Passes.h"

using namespace mlir;

namespace dcc {

void addCleanUpPasses(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

static void addOptimizations(OpPassManager &kernel, unsigned optLevel) {
  if (optLevel >= 2) {
    kernel.addPass(createUnrollPass());
    kernel.addPass(createPromoteLocalsPass());
    addCleanUpPasses(kernel);
  }
  kernel.addPass(createForwardLoadsPass());
  kernel.addPass(createSpeculatePass());
  kernel.addPass(createHoistInvariantsPass());
  addCleanUpPasses(kernel);
}

void buildPreparePipeline(OpPassManager &pm, const PrepareOptions &options) {
  pm.addPass(createInlinePass());
  OpPassManager &kernel = pm.nest<KernelOp>();
  kernel.addPass(createForToWhileLoopPass());
  kernel.addPass(createCheckKernelPass());
  kernel.addPass(createPromoteLocalsPass());
  kernel.addPass(createCheckRingPass());
  kernel.addPass(createResolveDefaultsPass());
  kernel.addPass(createSetFloatModePass({.mode = options.fp}));
  addCleanUpPasses(kernel);
  kernel.addPass(createGuardBarriersPass());
  addExtensions(PipelinePoint::Inlined, kernel);
  if (options.optLevel > 0)
    addOptimizations(kernel, options.optLevel);
  pm.addPass(createFusePass());
  // An empty list of passes cannot be parsed back from its text.
  OpPassManager added(KernelOp::getOperationName());
  addExtensions(PipelinePoint::Prepared, added);
  if (!added.empty())
    pm.nest<KernelOp>() = std::move(added);
}

void registerPreparePipeline() {
  registerDotComputePasses();
  registerHintPasses();
  PassPipelineRegistration<PrepareOptions>(
      "dc-prepare", "Inlines, checks and simplifies kernels for any backend", buildPreparePipeline);
}

} // namespace dcc
