#include "passes/transforms/AddressPatterns.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc {
namespace {

/// A tree of selects with more leaves than this is left alone: its paths can be exponential.
constexpr int kMaxChoices = 32;

/// Whether `pointer` is one of at most `budget` bases, with offsets.
bool hasFewChoices(Value pointer, int &budget) {
  auto select = AddressForm::of(pointer).base.getDefiningOp<arith::SelectOp>();
  if (!select)
    return --budget >= 0;
  return hasFewChoices(select.getTrueValue(), budget) &&
         hasFewChoices(select.getFalseValue(), budget);
}

/// The select at the base of `pointer`, if it is worth taking apart.
arith::SelectOp getChoice(Value pointer) {
  int budget = kMaxChoices;
  if (!hasFewChoices(pointer, budget))
    return {};
  return AddressForm::of(pointer).base.getDefiningOp<arith::SelectOp>();
}

/// `load (select c, p, q)` becomes `if c { load p } else { load q }`, and a store likewise.
template <class Access>
LogicalResult splitAccess(Access access, PatternRewriter &rewriter) {
  Value address = access.getAddress();
  arith::SelectOp choice = getChoice(address);
  if (!choice)
    return rewriter.notifyMatchFailure(access, "the address is no choice among a few");
  auto arm = [&](Value base) {
    return [&, base](OpBuilder &builder, Location loc) {
      Value chosen = rebase(builder, address, base);
      auto copy = cast<Access>(builder.clone(*access));
      copy.getAddressMutable().set(chosen);
      scf::YieldOp::create(builder, loc, copy->getResults());
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(access, choice.getCondition(), arm(choice.getTrueValue()),
                                         arm(choice.getFalseValue()));
  return success();
}

/// Takes one step towards the difference of two offsets into a root.
LogicalResult simplifyDistance(DistanceOp op, PatternRewriter &rewriter) {
  // Further than any offset can bridge.
  constexpr int64_t kApart = int64_t{1} << 48;
  Location loc = op.getLoc();
  Type i64 = op.getType();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(rewriter, loc, i64, value);
  };
  if (op.getLhs() == op.getRhs()) {
    rewriter.replaceOp(op, constant(0));
    return success();
  }
  for (OpOperand &side : op->getOpOperands()) {
    bool isLeft = side.getOperandNumber() == 0;
    auto distanceWith = [&](Value pointer) -> Value {
      return DistanceOp::create(rewriter, loc, isLeft ? pointer : op.getLhs(),
                                isLeft ? op.getRhs() : pointer);
    };
    if (auto offset = side.get().getDefiningOp<OffsetOp>()) {
      Value index = offset.getIndex();
      if (index.getType() != i64)
        index = arith::ExtSIOp::create(rewriter, loc, i64, index);
      auto scale = static_cast<int64_t>(offset.getScale());
      Value bytes = arith::MulIOp::create(rewriter, loc, index, constant(isLeft ? scale : -scale));
      rewriter.replaceOpWithNewOp<arith::AddIOp>(op, distanceWith(offset.getBase()), bytes);
      return success();
    }
    if (arith::SelectOp choice = getChoice(side.get())) {
      Value whenTrue = distanceWith(choice.getTrueValue());
      Value whenFalse = distanceWith(choice.getFalseValue());
      rewriter.replaceOpWithNewOp<arith::SelectOp>(op, choice.getCondition(), whenTrue, whenFalse);
      return success();
    }
  }
  if (mayOverlap(op.getLhs(), op.getRhs()))
    return rewriter.notifyMatchFailure(op, "the two may be in the same memory");
  rewriter.replaceOp(op, constant(kApart));
  return success();
}

/// Recomputes a branch's pointer after the branch, from integers that the branch yields instead.
class PointerExport {
public:
  explicit PointerExport(scf::IfOp branch) : branch(branch) {}

  /// Plans for one yielded pointer. Fails if it rests on something that cannot move.
  LogicalResult add(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || !branch->isProperAncestor(op) || planned.contains(value))
      return success();
    planned.insert(value);
    if (!isa<PointerType>(value.getType())) {
      integers.push_back(value);
      return success();
    }
    if (op->getNumRegions() != 0 || !isPure(op))
      return failure();
    for (Value operand : op->getOperands())
      if (failed(add(operand)))
        return failure();
    moved.push_back(op);
    return success();
  }

  void apply(PatternRewriter &rewriter, unsigned pointerIndex) {
    Location loc = branch.getLoc();
    SmallVector<Value, 2> pointers;
    for (scf::YieldOp yield : {branch.thenYield(), branch.elseYield()}) {
      SmallVector<Value> yielded(yield.getOperands());
      pointers.push_back(yielded[pointerIndex]);
      yielded.erase(yielded.begin() + pointerIndex);
      for (Value integer : integers)
        yielded.push_back(integer.getParentBlock() == yield->getBlock()
                              ? integer
                              : arith::ConstantIntOp::create(rewriter, loc, integer.getType(), 0));
      rewriter.modifyOpInPlace(yield, [&] { yield->setOperands(yielded); });
    }
    auto wider = scf::IfOp::create(rewriter, loc, branch.thenYield().getOperandTypes(),
                                   branch.getCondition(), false, false);
    for (auto [from, to] : llvm::zip_equal(branch->getRegions(), wider->getRegions()))
      rewriter.inlineRegionBefore(from, to, to.end());

    IRMapping mapping;
    mapping.map(integers, wider.getResults().take_back(integers.size()));
    for (Operation *op : moved)
      rewriter.clone(*op, mapping);
    SmallVector<Value> results(wider.getResults().drop_back(integers.size()));
    results.insert(results.begin() + pointerIndex,
                   arith::SelectOp::create(rewriter, loc, branch.getCondition(),
                                           mapping.lookupOrDefault(pointers[0]),
                                           mapping.lookupOrDefault(pointers[1])));
    rewriter.replaceOp(branch, results);
  }

private:
  scf::IfOp branch;
  DenseSet<Value> planned;
  SmallVector<Value> integers;
  SmallVector<Operation *> moved;
};

LogicalResult exportPointer(scf::IfOp branch, PatternRewriter &rewriter) {
  for (OpResult result : branch.getResults()) {
    unsigned index = result.getResultNumber();
    PointerExport plan(branch);
    if (isa<PointerType>(result.getType()) &&
        succeeded(plan.add(branch.thenYield().getOperand(index))) &&
        succeeded(plan.add(branch.elseYield().getOperand(index)))) {
      plan.apply(rewriter, index);
      return success();
    }
  }
  return rewriter.notifyMatchFailure(branch, "yields no pointer that can be recomputed");
}

/// Passes a byte offset from the root along one edge of a loop, in place of a pointer.
LogicalResult passOffset(PatternRewriter &rewriter, scf::WhileOp loop, ArrayRef<OpOperand *> sent,
                         ArrayRef<Value> received) {
  Value first = received.front();
  Value root = isa<PointerType>(first.getType()) ? getUniqueRoot(first) : Value();
  if (!root || !root.getParentRegion()->isAncestor(loop->getParentRegion()))
    return failure();
  rewriter.modifyOpInPlace(loop, [&] {
    for (OpOperand *operand : sent) {
      rewriter.setInsertionPoint(operand->getOwner());
      operand->set(DistanceOp::create(rewriter, loop.getLoc(), operand->get(), root));
    }
    for (Value value : received) {
      value.setType(rewriter.getI64Type());
      rewriter.setInsertionPointAfterValue(value);
      auto pointer = OffsetOp::create(rewriter, loop.getLoc(), root, value, 1);
      rewriter.replaceAllUsesExcept(value, pointer, pointer);
    }
  });
  return success();
}

LogicalResult carryOffsets(scf::WhileOp loop, PatternRewriter &rewriter) {
  for (auto [init, yielded, argument] :
       llvm::zip_equal(loop.getInitsMutable(), loop.getYieldOp().getResultsMutable(),
                       loop.getBeforeArguments()))
    if (succeeded(passOffset(rewriter, loop, {&init, &yielded}, {argument})))
      return success();
  for (auto [forwarded, argument, result] : llvm::zip_equal(
           loop.getConditionOp().getArgsMutable(), loop.getAfterArguments(), loop.getResults()))
    if (succeeded(passOffset(rewriter, loop, {&forwarded}, {argument, result})))
      return success();
  return rewriter.notifyMatchFailure(loop, "carries no pointer with a single root");
}

} // namespace

void populateAddressPatterns(RewritePatternSet &patterns) {
  patterns.add(splitAccess<LoadOp>);
  patterns.add(splitAccess<StoreOp>);
  patterns.add(simplifyDistance);
  patterns.add(exportPointer);
  patterns.add(carryOffsets);
}

} // namespace dcc
