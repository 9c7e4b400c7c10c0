#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "passes/Passes.h"
#include "passes/analysis/Address.h"
#include "passes/hints/Passes.h"
#include "passes/transforms/CopyBlock.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_UNROLLPASS
#include "passes/Passes.h.inc"

namespace {

constexpr unsigned kMaxTrips = 64;

/// Runs blocks on the integers that are constant, through the ops' folders.
class ConstantRun {
public:
  SmallVector<Attribute> lookup(ValueRange values) const {
    return llvm::map_to_vector(values, [&](Value value) {
      Attribute constant = known.lookup(value);
      matchPattern(value, m_Constant(&constant));
      return Attribute(dyn_cast_if_present<IntegerAttr>(constant));
    });
  }

  /// Returns the operands of the block's terminator; null for each that is not constant.
  SmallVector<Attribute> run(Block &block, ArrayRef<Attribute> arguments) {
    for (auto [argument, constant] : llvm::zip_equal(block.getArguments(), arguments))
      known[argument] = constant;
    for (Operation &op : block.without_terminator())
      if (op.getNumResults() == 1 && op.getNumRegions() == 0)
        known.insert_or_assign(op.getResult(0), evaluate(op));
    return lookup(block.getTerminator()->getOperands());
  }

private:
  Attribute evaluate(Operation &op) const {
    SmallVector<Attribute> operands = lookup(op.getOperands());
    if (llvm::is_contained(operands, Attribute()))
      return {};
    // A folder may rewrite its op to suit these operands, so it gets a copy.
    OwningOpRef<Operation *> copy(op.clone());
    SmallVector<OpFoldResult, 1> results;
    if (failed(copy.get()->fold(operands, results)) || results.empty())
      return {};
    auto value = dyn_cast<Value>(results.front());
    return value ? lookup(value).front() : cast<Attribute>(results.front());
  }

  DenseMap<Value, Attribute> known;
};

std::optional<unsigned> countTrips(scf::WhileOp loop, unsigned limit) {
  ConstantRun constants;
  SmallVector<Attribute> carried = constants.lookup(loop.getInits());
  for (unsigned trips = 0; trips <= limit; ++trips) {
    SmallVector<Attribute> forwarded = constants.run(*loop.getBeforeBody(), carried);
    if (!forwarded.front())
      break;
    if (matchPattern(forwarded.front(), m_Zero()))
      return trips;
    carried = constants.run(*loop.getAfterBody(), ArrayRef(forwarded).drop_front());
  }
  return std::nullopt;
}

void unroll(scf::WhileOp loop, unsigned trips) {
  OpBuilder builder(loop);
  SmallVector<Value> values = copyBlock(builder, *loop.getBeforeBody(), loop.getInits());
  for (unsigned trip = 0; trip < trips; ++trip) {
    values = copyBlock(builder, *loop.getAfterBody(), ArrayRef(values).drop_front());
    values = copyBlock(builder, *loop.getBeforeBody(), values);
  }
  loop.replaceAllUsesWith(ArrayRef(values).drop_front());
  loop.erase();
}

struct UnrollPass final : impl::UnrollPassBase<UnrollPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](scf::WhileOp loop) {
      if (std::optional<unsigned> trips = countTrips(loop, getAffordableTrips(loop))) {
        unroll(loop, *trips);
        ++unrolled;
      }
    });
  }

  unsigned getAffordableTrips(scf::WhileOp loop) {
    constexpr unsigned kLocalArrayBonus = 4;
    constexpr unsigned kHintBonus = 4;
    auto kernel = loop->getParentOfType<KernelOp>();
    if (kernel && kernel.getCountHint(kNoUnrollingHint) != 0)
      return 0;
    unsigned usual = kernel && asksFor(kernel, "loop_unrolling") ? kHintBonus * maxOps : maxOps;
    unsigned size = 0;
    unsigned budget = usual;
    WalkResult walk = loop.walk([&](Operation *op) {
      ++size;
      if (auto offset = dyn_cast<OffsetOp>(op))
        if (AddressForm::of(offset).base.getDefiningOp<LocalOp>())
          budget = kLocalArrayBonus * usual;
      return isBarrier(op) ? WalkResult::interrupt() : WalkResult::advance();
    });
    return walk.wasInterrupted() ? 0 : std::min(budget / size, kMaxTrips);
  }
};

} // namespace
} // namespace dcc
