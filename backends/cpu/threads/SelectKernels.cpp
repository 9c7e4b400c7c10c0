#include "backends/cpu/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/KernelFacts.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

constexpr int64_t kMaxLocalBytes = int64_t{256} << 10;
constexpr int64_t kMaxSharedBytes = int64_t{1} << 20;

struct SelectKernelsPass final : impl::SelectKernelsPassBase<SelectKernelsPass> {
  void runOnOperation() override {
    for (Operation &op : llvm::make_early_inc_range(getOperation().getOps())) {
      auto kernel = dyn_cast<KernelOp>(op);
      if (!kernel)
        refuse(&op) << "expected a kernel, but found '" << op.getName() << "'";
      else if (kernel.isForBackend("cpu"))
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
    // Threads run one after another between barriers, so one that spins on a later one would hang.
    if (std::optional<Consistency> model = kernel.getConsistency();
        model && *model != Consistency::Relaxed)
      refuse(kernel) << "the CPU backend has no '" << stringifyConsistency(*model)
                     << "' consistency";
    kernel.walk([&](BarrierOp barrier) {
      if (Scope scope = barrier.getScope().value_or(Scope::Block); scope != Scope::Block)
        refuse(barrier) << "the CPU backend has no barrier of scope '" << stringifyScope(scope)
                        << "'";
    });
    KernelFacts facts = KernelFacts::of(kernel);
    checkLimit(kernel, "local memory a thread", facts.localBytes, kMaxLocalBytes);
    checkLimit(kernel, "shared memory a block", facts.sharedBytes, kMaxSharedBytes);
  }

  void checkLimit(KernelOp kernel, StringRef what, int64_t bytes, int64_t limit) {
    if (bytes > limit)
      refuse(kernel) << "kernel '" << kernel.getName() << "' needs " << bytes << " bytes of "
                     << what << ", but the CPU backend's limit is " << limit;
  }
};

} // namespace
} // namespace dcc::cpu
