#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/Passes.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_SPECULATEPASS
#include "passes/Passes.h.inc"

namespace {

bool isCheapAndSafe(Operation &op) {
  if (!canSpeculate(&op) || isa<arith::RemFOp>(op))
    return false;
  return !isa<math::MathDialect>(op.getDialect()) ||
         isa<math::AbsFOp, math::AbsIOp, math::FloorOp, math::CeilOp, math::TruncOp,
             math::CopySignOp, math::FmaOp>(op);
}

struct SpeculatePass final : impl::SpeculatePassBase<SpeculatePass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](scf::IfOp branch) {
      if (branch.getNumResults() == 0)
        return;
      auto ops = llvm::concat<Operation>(branch.thenBlock()->without_terminator(),
                                         branch.elseBlock()->without_terminator());
      if (llvm::range_size(ops) <= maxOps && llvm::all_of(ops, isCheapAndSafe))
        flatten(branch);
    });
  }

  void flatten(scf::IfOp branch) {
    for (Region &region : branch->getRegions())
      for (Operation &op : llvm::make_early_inc_range(region.front().without_terminator()))
        op.moveBefore(branch);
    OpBuilder builder(branch);
    for (auto [result, whenTrue, whenFalse] :
         llvm::zip_equal(branch.getResults(), branch.thenYield().getOperands(),
                         branch.elseYield().getOperands()))
      result.replaceAllUsesWith(arith::SelectOp::create(
          builder, branch.getLoc(), branch.getCondition(), whenTrue, whenFalse));
    branch.erase();
    ++flattened;
  }
};

} // namespace
} // namespace dcc
