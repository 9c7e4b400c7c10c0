#include "backends/cpu/Pipeline.h"
#include "backends/cpu/Passes.h"
#include "backends/cpu/Target.h"
#include "backends/ring/Passes.h"
#include "backends/specialize/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "passes/Extensions.h"
#include "passes/Passes.h"
#include "runtime/abi/cpu_abi.h"

using namespace mlir;

namespace dcc {

static void addSelectKernels(OpPassManager &pm) {
  constexpr int64_t kMaxLocalBytes = int64_t{256} << 10;
  pm.addPass(createSelectKernelsPass({.backend = "cpu",
                                      .maxLocalBytes = kMaxLocalBytes,
                                      .maxSharedBytes = abi::kMaxCpuSharedBytes}));
}

void buildLowerToCpuPipeline(OpPassManager &pm, const CpuPipelineOptions &options) {
  buildCpuPipelineWith(pm, options, {});
}

void buildCpuPipelineWith(OpPassManager &pm, const CpuPipelineOptions &options,
                          const CpuPipelineAdditions &additions) {
  using namespace cpu;
  // The first pass that needs an unknown processor reports it.
  std::optional<CpuTarget> target = llvm::expectedToOptional(CpuTarget::get(options.cpu));
  unsigned vectorBits = target ? target->getVectorBits() : 0;
  bool versions = options.optLevel >= 2;
  unsigned lanes = options.vectorWidth == 0 && options.optLevel == 0 ? 1 : options.vectorWidth;

  addSelectKernels(pm);
  OpPassManager &kernel = pm.nest<KernelOp>();
  kernel.addPass(ring::createMakeStepPass());
  // The sanitizer must see every thread, barrier and store as it was written.
  if (versions && !additions.afterPlanning) {
    kernel.addPass(specialize::createDropBarriersPass());
    kernel.addPass(createMergeStoresPass());
    kernel.addPass(createSpeculatePass());
    if (target && !target->isArm())
      kernel.addPass(createStreamStoresPass());
    kernel.addPass(specialize::createMergeRowsPass());
    addCleanUpPasses(kernel);
  }
  kernel.addPass(createPlanVectorsPass(
      {.vectorBits = vectorBits, .lanes = lanes, .remarks = options.remarks}));
  if (additions.afterPlanning)
    additions.afterPlanning(kernel);
  kernel.addPass(createGuardDivisionPass());
  kernel.addPass(createPlaceWaitsPass());
  kernel.addPass(createSplitBarriersPass());
  kernel.addPass(createFormLanesPass({.specialize = versions}));
  addCleanUpPasses(kernel);
  if (versions) {
    kernel.addPass(createVersionInteriorPass());
    kernel.addPass(createPrivatizeAtomicsPass());
    addCleanUpPasses(kernel);
    kernel.addPass(createForwardLoadsPass());
  }
  addExtensions(PipelinePoint::CpuLanes, kernel);
  if (additions.beforeVectorizing)
    additions.beforeVectorizing(kernel);
  kernel.addPass(createFenceAccessesPass());
  kernel.addPass(createLayOutLocalsPass());
  kernel.addPass(createVectorizePass());

  if (additions.afterVectorizing)
    additions.afterVectorizing(pm);
  pm.addPass(
      createLowerMathPass({.vectorBits = vectorBits, .libmvec = !target || !target->isArm()}));
  pm.addPass(createLowerLaunchPass());
  pm.addPass(createOutlinePass());
  pm.addPass(cpu::createConvertToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  addExtensions(PipelinePoint::CpuLowered, pm);
  if (options.debugInfo)
    pm.addPass(LLVM::createDIScopeForLLVMFuncOpPass());
}

void registerCpuPipeline() {
  cpu::registerCpuPasses();
  PassPipelineRegistration<>("dc-cpu-select-kernels", "dc-select-kernels, with the CPU's limits",
                             addSelectKernels);
  registerLowering("dc-lower-to-cpu",
                   "Prepares kernels, and lowers them to vector code in the LLVM dialect",
                   buildLowerToCpuPipeline);
}

} // namespace dcc
