#include "dialects/dotcompute/Ops.h"
#include "passes/Passes.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/NativeCode.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "passes/Passes.h.inc"

namespace {

struct SelectKernelsPass final : impl::SelectKernelsPassBase<SelectKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    for (Operation &op : llvm::make_early_inc_range(getOperation().getOps())) {
      auto kernel = dyn_cast<KernelOp>(op);
      if (!kernel)
        refuse(&op) << "expected a kernel, but found '" << op.getName() << "'";
      else if (kernel.isForBackend(backend))
        check(kernel);
      else
        kernel.erase();
    }
  }

  InFlightDiagnostic refuse(Operation *op) {
    signalPassFailure();
    return emitError(op->getLoc());
  }

  void check(KernelOp kernel) {
    if (NativeCode::find(kernel, backend))
      refuse(kernel) << "kernel '" << kernel.getName() << "' has native code for "
                     << backend.getValue() << ", which only dcc can compile";
    KernelFacts facts = KernelFacts::of(kernel);
    checkLimit(kernel, "local memory a thread", facts.localBytes, maxLocalBytes);
    checkLimit(kernel, "shared memory a block", facts.sharedBytes, maxSharedBytes);
  }

  void checkLimit(KernelOp kernel, StringRef what, int64_t bytes, int64_t limit) {
    if (bytes > limit)
      refuse(kernel) << "kernel '" << kernel.getName() << "' needs " << bytes << " bytes of "
                     << what << ", but the " << backend.getValue() << " backend's limit is "
                     << limit;
  }
};

} // namespace
} // namespace dcc
