#include "backends/cpu/Passes.h"
#include "backends/cpu/vector/AccessKind.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_MERGESTORESPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// The block's last effect, if that is a plain store; else null.
StoreOp getFinalStore(Block &block) {
  for (Operation &op : llvm::reverse(block))
    if (op.getNumRegions() != 0 || !isMemoryEffectFree(&op))
      return PlainAccess::of(&op) ? dyn_cast<StoreOp>(op) : nullptr;
  return {};
}

/// Whether the two are the same arithmetic on the same values. `budget` bounds the search.
bool areAlike(Value lhs, Value rhs, int &budget) {
  if (lhs == rhs)
    return true;
  Operation *left = lhs.getDefiningOp(), *right = rhs.getDefiningOp();
  auto compare = [&](Value a, Value b) { return success(areAlike(a, b, budget)); };
  return left && right && --budget >= 0 && left->getNumResults() == 1 && canSpeculate(left) &&
         OperationEquivalence::isEquivalentTo(left, right, compare, nullptr,
                                              OperationEquivalence::IgnoreLocations);
}

/// Moves the arithmetic that makes `value` out of the branch.
void hoist(Value value, scf::IfOp branch) {
  Operation *op = value.getDefiningOp();
  if (!op || !branch->isAncestor(op))
    return;
  for (Value operand : op->getOperands())
    hoist(operand, branch);
  op->moveBefore(branch);
}

/// Returns the new branch, which has one more result; null if the sides do not end alike.
scf::IfOp mergeFinalStores(scf::IfOp branch) {
  constexpr int kMostOps = 32;
  StoreOp kept = getFinalStore(*branch.thenBlock());
  StoreOp other = branch.elseBlock() ? getFinalStore(*branch.elseBlock()) : nullptr;
  int budget = kMostOps;
  if (!kept || !other || kept.getValue().getType() != other.getValue().getType() ||
      !kept.getValue().getType().isIntOrFloat() ||
      !areAlike(kept.getAddress(), other.getAddress(), budget))
    return {};
  hoist(kept.getAddress(), branch);
  for (StoreOp store : {kept, other})
    store->getBlock()->getTerminator()->insertOperands(branch.getNumResults(), store.getValue());
  other.erase();

  IRRewriter rewriter(branch);
  auto wider = scf::IfOp::create(rewriter, branch.getLoc(), branch.thenYield().getOperandTypes(),
                                 branch.getCondition(), false, false);
  for (auto [from, to] : llvm::zip_equal(branch->getRegions(), wider->getRegions()))
    to.takeBody(from);
  rewriter.replaceOp(branch, wider.getResults().drop_back());
  kept->moveAfter(wider);
  kept.getValueMutable().set(wider.getResults().back());
  return wider;
}

struct MergeStoresPass final : impl::MergeStoresPassBase<MergeStoresPass> {
  void runOnOperation() override {
    // Inner branches come first, so a chain of `else if` merges from its end.
    getOperation()->walk([&](scf::IfOp branch) {
      while ((branch = mergeFinalStores(branch)))
        ++merged;
    });
  }
};

} // namespace
} // namespace dcc::cpu
