#include "passes/diagnostics/Pipeline.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "passes/Passes.h"
#include "passes/diagnostics/dataflow/Passes.h"
#include "passes/diagnostics/signature/Passes.h"

using namespace mlir;

namespace dcc {

void buildCheckPipeline(OpPassManager &pm, const CheckOptions &options) {
  auto addRule = [&](int number, std::unique_ptr<Pass> pass) {
    if (llvm::is_contained(options.skip, number))
      return;
    if (pass->getOpName() == KernelOp::getOperationName())
      pm.addNestedPass<KernelOp>(std::move(pass));
    else
      pm.addPass(std::move(pass));
  };
  pm.addPass(createCheckPragmasPass());
  addRule(1, createCheckUnmarkedPass());
  addRule(2, createCheckResultPass());
  addRule(3, createCheckReceiverPass());
  addRule(4, createCheckParametersPass());
  addRule(8, createCheckCoroutinePass());
  addRule(12, createCheckDocumentationPass());

  pm.addPass(createInlinePass());
  pm.addNestedPass<KernelOp>(createForToWhileLoopPass());
  pm.addNestedPass<KernelOp>(createCheckKernelPass());
  pm.addNestedPass<KernelOp>(createPromoteLocalsPass());
  pm.addNestedPass<KernelOp>(createCheckRingPass());
  // Only now does a store through a cast show which span it is to.
  addRule(5, createCheckReadOnlyPass());
  pm.addNestedPass<KernelOp>(createDropDeadIndicesPass());
  // These must see every spin-wait and every load, which CSE would remove.
  addRule(101, createCheckBarriersPass());
  addRule(102, createCheckRacesPass());
  addRule(103, createCheckSpinsPass());
  addRule(104, createCheckLocalIdsPass());

  pm.addNestedPass<KernelOp>(createHoistInvariantsPass());
  pm.addNestedPass<KernelOp>(createCSEPass());
  addRule(6, createCheckBoundsPass({.strict = options.strictBounds}));
  addRule(7, createCheckAccessPatternPass());
  addRule(9, createCheckThreadUsePass());
  addRule(10, createCheckThreadingPass());
  addRule(11, createCheckFusionPass());
}

void registerCheckPipeline() {
  registerSignaturePasses();
  registerDataflowRulePasses();
  PassPipelineRegistration<CheckOptions>("dc-check", "Runs every diagnostic rule",
                                         buildCheckPipeline);
}

} // namespace dcc
