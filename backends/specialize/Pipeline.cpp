#include "passes/Pipeline.h"
#include "backends/specialize/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace dcc::specialize {

void addVersionPasses(OpPassManager &pm, bool reassociates) {
  pm.addPass(createPlanVersionsPass({reassociates}));
  OpPassManager &version = pm.nest<ModuleOp>().nest<KernelOp>();
  version.addPass(createDropBarriersPass());
  version.addPass(createCoarsenPass());
  version.addPass(createAssumeLaunchPass());
  addCleanUpPasses(version);
  version.addPass(createCombineAtomicsPass({reassociates}));
  version.addPass(createPrivatizeAtomicsPass({reassociates}));
  version.addPass(createGroupAccessesPass());
  addCleanUpPasses(version);
  pm.addPass(createMergeVersionsPass());
}

} // namespace dcc::specialize
