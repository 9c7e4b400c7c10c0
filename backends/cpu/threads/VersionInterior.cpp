#include "backends/common/Interior.h"
#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_VERSIONINTERIORPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// Removes comparisons from one `lanes` op, and builds in front of it the test that allows that.
class Interior final : InteriorFinder {
public:
  explicit Interior(LanesOp lanes)
      : InteriorFinder(lanes.getRegion()), lanes(lanes), outside(lanes.getLoc(), lanes),
        variation(lanes.analyze()) {}

  /// Returns the test; null if nothing was assumed.
  Value run() {
    // Removing the inner half of a clamp exposes the outer half.
    constexpr int kMaxRounds = 4;
    for (int round = 0; round < kMaxRounds; ++round) {
      unsigned more = removeComparisons();
      if (more == 0)
        break;
      count += more;
      variation = lanes.analyze();
      unhoistable.clear();
    }
    return test;
  }

  [[nodiscard]] unsigned getCount() const { return count; }

private:
  bool isUniform(Value value) const override { return variation[value].isUniform(); }
  bool isRarelyTaken(scf::IfOp branch) const override { return branch->hasAttr(kUnlikelyAttr); }

  /// Adds to the test that `lhs predicate rhs` holds in every lane, if that can be tested.
  bool assume(Predicate predicate, Value lhs, Value rhs) override {
    bool indexIsLeft = variation[rhs].isUniform();
    Value index = indexIsLeft ? lhs : rhs;
    Value bound = indexIsLeft ? rhs : lhs;
    int64_t span = variation[index].stride * (lanes.getLanes() - 1);
    if (!variation[index].isStrided() || !variation[bound].isUniform() ||
        !llvm::isIntN(index.getType().getIntOrFloatBitWidth(), span))
      return false;
    Value first = hoist(index);
    Value limit = hoist(bound);
    if (!first || !limit)
      return false;

    Value last = arith::AddIOp::create(
        outside, first, arith::ConstantIntOp::create(outside, first.getType(), span));
    auto [low, high] = span > 0 ? std::pair(first, last) : std::pair(last, first);
    auto compare = [&](Predicate p, Value a, Value b) -> Value {
      return arith::CmpIOp::create(outside, p, a, b);
    };
    if (predicate == Predicate::ne) {
      require(compare(Predicate::ugt, arith::SubIOp::create(outside, limit, low),
                      arith::SubIOp::create(outside, high, low)));
      return true;
    }
    // If the index does not wrap, its two ends speak for the lanes between.
    require(compare(predicate >= Predicate::ult ? Predicate::ult : Predicate::slt, low, high));
    for (Value end : {low, high})
      require(indexIsLeft ? compare(predicate, end, limit) : compare(predicate, limit, end));
    return true;
  }

  void require(Value condition) {
    // Hoisted code can be poison where the kernel would not have run it.
    condition = LLVM::FreezeOp::create(outside, condition);
    test = test ? arith::AndIOp::create(outside, test, condition) : condition;
  }

  /// Computes the first lane's value in front of the `lanes` op; null if it needs memory or a loop.
  Value hoist(Value value) {
    if (!lanes.getRegion().isAncestor(value.getParentRegion()))
      return value;
    if (Value known = hoisted.lookupOrNull(value))
      return known;
    Operation *op = value.getDefiningOp();
    if (!op || unhoistable.contains(op))
      return {};
    if (!canSpeculate(op) || !variation[value].isAffine() ||
        !llvm::all_of(op->getOperands(), [&](Value operand) { return hoist(operand); })) {
      unhoistable.insert(op);
      return {};
    }
    if (auto laneIndex = dyn_cast<LaneIndexOp>(op)) {
      hoisted.map(value, hoist(laneIndex.getFirst()));
    } else {
      dropOverflowFlags(outside.clone(*op, hoisted));
    }
    return hoisted.lookup(value);
  }

  LanesOp lanes;
  ImplicitLocOpBuilder outside;
  VariationAnalysis variation;
  IRMapping hoisted;
  DenseSet<Operation *> unhoistable;
  Value test;
  unsigned count = 0;
};

struct VersionInteriorPass final : impl::VersionInteriorPassBase<VersionInteriorPass> {
  void runOnOperation() override {
    SmallVector<LanesOp> all;
    getOperation()->walk([&](LanesOp lanes) {
      if (lanes.getLanes() > 1)
        all.push_back(lanes);
    });
    for (LanesOp lanes : all) {
      OpBuilder builder(lanes);
      auto copy = cast<LanesOp>(builder.clone(*lanes));
      Interior interior(copy);
      Value test = interior.run();
      if (!test) {
        copy.erase();
        continue;
      }
      auto choice = scf::IfOp::create(builder, lanes.getLoc(), test, /*withElseRegion=*/true);
      copy->moveBefore(choice.thenYield());
      lanes->moveBefore(choice.elseYield());
      assumed += interior.getCount();
    }
  }
};

} // namespace
} // namespace dcc::cpu
