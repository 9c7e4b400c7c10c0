#include "backends/common/Interior.h"
#include "passes/analysis/Conditions.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc {

InteriorFinder::InteriorFinder(Region &region) : region(region) {
  region.walk([&](Operation *op) {
    constexpr int64_t kAccessWeight = 4;
    bool isLeaf = op->getNumRegions() == 0;
    int64_t weight = isLeaf && !isMemoryEffectFree(op) ? kAccessWeight : 1;
    for (Region &inner : op->getRegions())
      weight += weights.lookup(&inner);
    if (!op->hasTrait<OpTrait::IsTerminator>())
      weights[op->getParentRegion()] += weight;
  });
}

unsigned InteriorFinder::removeComparisons() {
  region.walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
  return std::exchange(removed, 0);
}

void InteriorFinder::visit(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([&](scf::IfOp branch) {
        prefer(branch.getCondition(),
               !isRarelyTaken(branch) && weights.lookup(&branch.getThenRegion()) >=
                                             weights.lookup(&branch.getElseRegion()));
      })
      .Case([&](arith::SelectOp select) {
        bool trueIsUniform = isUniform(select.getTrueValue());
        if (!select.getType().isInteger(1) && trueIsUniform != isUniform(select.getFalseValue()))
          prefer(select.getCondition(), !trueIsUniform);
      })
      .Case([&](arith::MinSIOp) { removeClamp(op, Predicate::sle); })
      .Case([&](arith::MaxSIOp) { removeClamp(op, Predicate::sge); })
      .Case([&](arith::MinUIOp) { removeClamp(op, Predicate::ule); })
      .Case([&](arith::MaxUIOp) { removeClamp(op, Predicate::uge); });
}

/// Assumes whichever comparisons must hold for `condition` to be `value`.
void InteriorFinder::prefer(Value condition, bool value) {
  Operation *op = condition.getDefiningOp();
  if (!op || isUniform(condition) || !preferred.insert(op).second)
    return;
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    removeComparison(compare, value);
  for (auto [operand, implied] : getImplied(op, value))
    prefer(operand, implied);
}

void InteriorFinder::removeComparison(arith::CmpIOp compare, bool value) {
  Predicate predicate =
      value ? compare.getPredicate() : arith::invertPredicate(compare.getPredicate());
  // An index equals a bound in one thread at most.
  if (predicate == Predicate::eq) {
    predicate = Predicate::ne;
    value = !value;
  }
  if (!assume(predicate, compare.getLhs(), compare.getRhs()))
    return;
  OpBuilder b(compare);
  compare.replaceAllUsesWith(
      arith::ConstantIntOp::create(b, compare.getLoc(), value ? 1 : 0, 1).getResult());
  ++removed;
}

void InteriorFinder::removeClamp(Operation *clamp, Predicate keepsIndex) {
  Value index = clamp->getOperand(0);
  Value bound = clamp->getOperand(1);
  if (isUniform(index))
    std::swap(index, bound);
  if (clamp->use_empty() || !assume(keepsIndex, index, bound))
    return;
  clamp->getResult(0).replaceAllUsesWith(index);
  ++removed;
}

} // namespace dcc
