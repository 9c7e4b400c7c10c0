#include "passes/analysis/range/Loops.h"

using namespace mlir;

namespace dcc {

static bool isOutside(Value value, Operation *loop) {
  return !loop->isAncestor(value.getParentRegion()->getParentOp());
}

/// The body's copy of `carried`, or null.
static Value getInBody(BlockArgument carried) {
  auto loop = cast<scf::WhileOp>(carried.getOwner()->getParentOp());
  for (auto [sent, received] :
       llvm::zip_equal(loop.getConditionOp().getArgs(), loop.getAfterArguments()))
    if (sent == carried)
      return received;
  return {};
}

std::optional<Step> getStep(BlockArgument carried) {
  auto loop = cast<scf::WhileOp>(carried.getOwner()->getParentOp());
  Operation *update = loop.getYieldOp().getOperand(carried.getArgNumber()).getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::SubIOp>(update))
    return std::nullopt;
  bool subtracts = isa<arith::SubIOp>(update);
  for (unsigned side : llvm::seq(subtracts ? 1U : 2U))
    if (Value amount = update->getOperand(1 - side);
        update->getOperand(side) == getInBody(carried) && isOutside(amount, loop))
      return Step{amount, subtracts};
  return std::nullopt;
}

arith::CmpIOp getOnlyTest(scf::WhileOp loop) {
  auto test = loop.getConditionOp().getCondition().getDefiningOp<arith::CmpIOp>();
  bool onlyComputes = llvm::all_of(loop.getBeforeBody()->without_terminator(), [](Operation &op) {
    return op.getNumRegions() == 0 && isMemoryEffectFree(&op);
  });
  if (!test || !onlyComputes || test.getPredicate() == arith::CmpIPredicate::eq ||
      test.getPredicate() == arith::CmpIPredicate::ne)
    return {};
  return test;
}

static arith::CmpIPredicate mirror(arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  constexpr std::pair<arith::CmpIPredicate, arith::CmpIPredicate> kPairs[] = {
      {slt, sgt}, {sle, sge}, {ult, ugt}, {ule, uge}};
  for (auto [less, greater] : kPairs)
    if (predicate == less || predicate == greater)
      return predicate == less ? greater : less;
  return predicate;
}

bool CountedLoop::contains(Value value) const { return !isOutside(value, loop); }

std::optional<CountedLoop> CountedLoop::match(Operation *op) {
  auto loop = dyn_cast<scf::WhileOp>(op);
  arith::CmpIOp test = loop ? getOnlyTest(loop) : nullptr;
  for (unsigned side : llvm::seq(test ? 2U : 0U)) {
    auto carried = dyn_cast<BlockArgument>(test->getOperand(side));
    Value bound = test->getOperand(1 - side);
    if (!carried || carried.getOwner() != loop.getBeforeBody() || !isOutside(bound, loop))
      continue;
    if (std::optional<Step> step = getStep(carried))
      return CountedLoop{loop,
                         getInBody(carried),
                         loop.getInits()[carried.getArgNumber()],
                         bound,
                         *step,
                         side == 0 ? test.getPredicate() : mirror(test.getPredicate())};
  }
  return std::nullopt;
}

} // namespace dcc
