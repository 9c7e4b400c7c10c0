#include "backends/common/ThreadBuilder.h"
#include "backends/source/Passes.h"
#include "passes/analysis/Variation.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc::source {
#define GEN_PASS_DEF_VARYLOOPSPASS
#include "backends/source/Passes.h.inc"

namespace {

/// Makes a variable's first value seem to depend on the thread.
void varyStart(OpOperand &start) {
  ThreadBuilder b(start.getOwner());
  Value value = start.get();
  Value zero = b.shiftRight(ThreadIdxOp::create(b, Axis::X), llvm::Log2_32(kMaxBlockThreads));
  Value other = value.getType().isInteger() ? b.bitXor(value, 1) : arith::NegFOp::create(b, value);
  start.set(b.select(b.equal(zero, 0), value, other));
}

struct VaryLoopsPass final : impl::VaryLoopsPassBase<VaryLoopsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (!containsOp<BarrierOp>(kernel))
      return;
    VariationAnalysis variation(kernel.getBody(), VariationAnalysis::acrossBlock);
    kernel.walk([&](scf::WhileOp loop) {
      if (!variation.diverges(loop) || containsOp<BarrierOp>(loop))
        return;
      for (OpOperand &start : loop.getInitsMutable())
        if (start.get().getType().isIntOrFloat() && variation[start.get()].isUniform())
          varyStart(start);
    });
  }
};

} // namespace
} // namespace dcc::source
