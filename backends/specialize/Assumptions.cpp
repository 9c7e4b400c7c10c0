#include "backends/specialize/Assumptions.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;

namespace dcc::specialize {

Assumptions::Assumptions(Region &region) : InteriorFinder(region) {
  // Removing the inner half of a clamp exposes the outer half.
  while (removeComparisons() != 0)
    axes.clear();
}

/// Whether it keeps an index below a small constant, and so picks a few threads for a special job.
static bool picksFirstThreads(arith::CmpIPredicate predicate, Value lhs, Value rhs) {
  using enum arith::CmpIPredicate;
  bool isBelow = llvm::is_contained({slt, sle, ult, ule}, predicate);
  APInt bound;
  return predicate != ne && matchPattern(isBelow ? rhs : lhs, m_ConstantInt(&bound)) &&
         bound.ult(kWarpSize);
}

bool Assumptions::assume(Predicate predicate, Value lhs, Value rhs) {
  std::optional<Axes> left = getAxes(lhs), right = getAxes(rhs);
  if (!left || !right || (*left | *right) == 0 || picksFirstThreads(predicate, lhs, rhs))
    return false;
  comparisons.push_back({predicate, lhs, rhs});
  return true;
}

std::optional<Assumptions::Axes> Assumptions::getAxes(Value value) const {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return isa<KernelOp>(argument.getOwner()->getParentOp()) ? std::optional(0U) : std::nullopt;
  if (auto known = axes.find(value); known != axes.end())
    return known->second;
  std::optional<Axes> found = findAxes(value.getDefiningOp());
  return axes[value] = found;
}

std::optional<Assumptions::Axes> Assumptions::findAxes(Operation *op) const {
  using namespace arith;
  if (auto index = dyn_cast<ThreadIdOp>(op))
    return 1U << static_cast<unsigned>(index.getAxis());
  if (auto load = dyn_cast<LoadOp>(op)) {
    AddressForm field = AddressForm::of(load.getAddress());
    auto parameter = field.base.getDefiningOp<AddressOp>();
    bool isInside =
        parameter && field.terms.empty() && field.bytes >= 0 &&
        field.bytes + sizeOf(load.getType()) <= sizeOf(parameter.getParameter().getType());
    return isInside ? getAxes(load.getAddress()) : std::nullopt;
  }
  // None of these gives poison once it has lost its overflow flags.
  bool isLinear = isa<AddIOp, SubIOp, MulIOp, ExtSIOp, ExtUIOp, TruncIOp>(op);
  bool isSafe = isa<ConstantOp, SizeOp, AddressOp, OffsetOp, MinSIOp, MaxSIOp, MinUIOp, MaxUIOp,
                    AndIOp, DivSIOp, DivUIOp>(op);
  if (APInt amount;
      isa<ShLIOp, ShRSIOp, ShRUIOp>(op) && matchPattern(op->getOperand(1), m_ConstantInt(&amount)))
    (isa<ShLIOp>(op) ? isLinear : isSafe) = amount.ult(amount.getBitWidth());
  if (!(isLinear || isSafe) || !canSpeculate(op) || op->hasAttr("isExact"))
    return std::nullopt;
  Axes all = 0;
  for (Value operand : op->getOperands()) {
    std::optional<Axes> some = getAxes(operand);
    if (!some)
      return std::nullopt;
    all |= *some;
  }
  return isLinear || all == 0 ? std::optional(all) : std::nullopt;
}

Value Assumptions::evaluate(ThreadBuilder &b, Value value, const CopyIndices &indices, Copy copy) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return value;
  if (auto index = dyn_cast<ThreadIdOp>(op)) {
    auto axis = static_cast<size_t>(index.getAxis());
    return indices[axis][axis < copy.size() ? copy[axis] : 0];
  }
  Axes used = getAxes(value).value_or(0);
  std::tuple key(value, (used & 1) != 0 ? copy[0] : 0, (used & 2) != 0 ? copy[1] : 0);
  if (Value known = evaluated.lookup(key))
    return known;
  IRMapping operands;
  for (Value operand : op->getOperands())
    operands.map(operand, evaluate(b, operand, indices, copy));
  Operation *clone = b.clone(*op, operands);
  dropOverflowFlags(clone);
  return evaluated[key] = clone->getResult(0);
}

Value Assumptions::buildTest(ThreadBuilder &b, const CopyIndices &indices) {
  Value test = b.boolean(true);
  for (const auto &[predicate, lhs, rhs] : comparisons) {
    DenseSet<std::pair<Value, Value>> tested;
    for (unsigned y : llvm::seq<unsigned>(indices[1].size()))
      for (unsigned x : llvm::seq<unsigned>(indices[0].size())) {
        Value left = evaluate(b, lhs, indices, {x, y});
        Value right = evaluate(b, rhs, indices, {x, y});
        if (tested.insert({left, right}).second)
          test = b.bitAnd(b.compare(predicate, left, right), test);
      }
  }
  return test;
}

} // namespace dcc::specialize
