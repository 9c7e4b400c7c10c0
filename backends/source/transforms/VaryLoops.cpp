#include "backends/common/ThreadBuilder.h"
#include "backends/source/Passes.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Variation.h"

using namespace mlir;

namespace dcc::source {
#define GEN_PASS_DEF_VARYLOOPSPASS
#include "backends/source/Passes.h.inc"

namespace {

/// The same value, in a form that depends on `zero`.
Value vary(ThreadBuilder &b, Value value, Value zero) {
  // A multiple of every element's size.
  constexpr int64_t kScale = 1024;
  Type type = value.getType();
  if (isa<PointerType>(type))
    return OffsetOp::create(b, value, zero, kScale);
  Value other = type.isInteger() ? b.bitXor(value, 1) : arith::NegFOp::create(b, value);
  return b.select(b.equal(zero, 0), value, other);
}

struct VaryLoopsPass final : impl::VaryLoopsPassBase<VaryLoopsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (!kernel.walk([](BarrierOp) { return WalkResult::interrupt(); }).wasInterrupted())
      return;
    VariationAnalysis variation(kernel.getBody(), VariationAnalysis::acrossBlock);
    kernel.walk([&](scf::WhileOp loop) {
      if (!variation.diverges(loop))
        return;
      ThreadBuilder b(loop);
      Value zero = b.shiftRight(ThreadIdxOp::create(b, Axis::X), llvm::Log2_32(kMaxBlockThreads));
      for (OpOperand &start : loop.getInitsMutable())
        if (variation[start.get()].isUniform())
          start.set(vary(b, start.get(), zero));
    });
  }
};

} // namespace
} // namespace dcc::source
