#include "backends/source/Emit.h"
#include "backends/source/Pipeline.h"
#include "dialects/dotcompute/Ops.h"
#include "tools/driver/Backend.h"

using namespace mlir;

namespace dcc::driver {

static void addPasses(OpPassManager &pm, const CompileOptions &) {
  buildLowerToCudaSourcePipeline(pm);
}

static Result<std::string> emitText(const Lowered &lowered) {
  auto kernels = llvm::to_vector(ModuleOp(lowered.module).getOps<KernelOp>());
  return DCC_TRY(lowered.take(emitSource(kernels, SourceLanguage::Cuda))).text;
}

extern const EmitKind kCudaText = {"cuda", "cuda", addPasses, emitText, acceptAnyOptions, false};

} // namespace dcc::driver
