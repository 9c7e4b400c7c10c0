#include "backends/cuda/Pipeline.h"
#include "backends/cuda/Passes.h"
#include "backends/cuda/dialect/Ops.h"
#include "backends/ring/Passes.h"
#include "backends/specialize/Passes.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "passes/Extensions.h"
#include "passes/Passes.h"

using namespace mlir;

namespace dcc {

static void addFirstPasses(OpPassManager &pm) {
  // The most that any GPU gives a thread and a block. The runtime knows the one at hand.
  pm.addPass(createSelectKernelsPass({.backend = "cuda",
                                      .maxLocalBytes = int64_t{512} << 10,
                                      .maxSharedBytes = int64_t{227} << 10}));
  pm.addNestedPass<KernelOp>(ring::createMakeStepPass());
  pm.addNestedPass<KernelOp>(ring::createMakeResidentPass());
}

static void addSyncPasses(OpPassManager &kernel) {
  kernel.addPass(cuda::createMaskWarpsPass());
  kernel.addPass(cuda::createExpandBarriersPass());
}

void buildCudaSyncPipeline(OpPassManager &pm) {
  addFirstPasses(pm);
  OpPassManager &kernel = pm.nest<KernelOp>();
  addSyncPasses(kernel);
  kernel.addPass(createPromoteLocalsPass());
  addCleanUpPasses(kernel);
}

void buildLowerToNVVMPipeline(OpPassManager &pm, const CudaPipelineOptions &options) {
  using namespace cuda;
  addFirstPasses(pm);
  pm.addPass(createRelaxUnwrittenPass({.keepOriginal = options.overlapVersions}));
  if (options.fastVersions && options.optLevel >= 2)
    specialize::addVersionPasses(pm, options.fp == FloatMode::Fast);
  OpPassManager &kernel = pm.nest<KernelOp>();
  // LLVM cleans up. Doing it here could drop the read of an axis that the runtime counts on.
  addSyncPasses(kernel);
  kernel.addPass(createAssignSpacesPass());
  pm.addPass(createConvertToGpuPass({.maxRegisters = options.maxRegisters}));
  pm.addPass(createConvertToNVVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  addExtensions(PipelinePoint::CudaLowered, pm);
  // Any fuller kind of debug information makes ptxas refuse to optimise.
  if (options.lineInfo)
    pm.addPass(LLVM::createDIScopeForLLVMFuncOpPass({LLVM::DIEmissionKind::DebugDirectivesOnly}));
}

void registerCudaDialects(DialectRegistry &registry) {
  cuda::createConvertToGpuPass()->getDependentDialects(registry);
}

void registerCudaPipeline() {
  cuda::registerCudaPasses();
  specialize::registerSpecializePasses();
  registerLowering("dc-lower-to-nvvm",
                   "Prepares kernels, and lowers them to a gpu.module in the NVVM dialect",
                   buildLowerToNVVMPipeline);
}

} // namespace dcc
