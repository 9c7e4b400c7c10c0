#include "passes/transforms/ThreadIds.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace dcc {

void recognizeThreadIds(KernelOp kernel) {
  auto hasOperand = []<class IndexOp>(Operation *op, Axis axis, IndexOp) {
    return llvm::any_of(op->getOperands(), [&](Value operand) {
      auto index = operand.getDefiningOp<IndexOp>();
      return index && index.getAxis() == axis;
    });
  };
  kernel.walk([&](arith::AddIOp sum) {
    for (Value operand : sum->getOperands())
      for (Axis axis : kAxes)
        if (auto product = operand.getDefiningOp<arith::MulIOp>();
            product && hasOperand(sum, axis, ThreadIdxOp()) &&
            hasOperand(product, axis, BlockIdOp()) && hasOperand(product, axis, BlockDimOp())) {
          OpBuilder builder(sum);
          sum.replaceAllUsesWith(ThreadIdOp::create(builder, sum.getLoc(), axis).getResult());
        }
  });
  kernel.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}

void expandThreadIds(KernelOp kernel) {
  constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw | arith::IntegerOverflowFlags::nuw;
  kernel.walk([&](ThreadIdOp id) {
    ImplicitLocOpBuilder b(id.getLoc(), id);
    Value block = BlockIdOp::create(b, id.getAxis());
    Value first = arith::MulIOp::create(b, block, BlockDimOp::create(b, id.getAxis()), kNoWrap);
    Value sum = arith::AddIOp::create(b, first, ThreadIdxOp::create(b, id.getAxis()), kNoWrap);
    id.replaceAllUsesWith(sum);
    id.erase();
  });
}

} // namespace dcc
