#include "backends/common/Interior.h"
#include "backends/common/ThreadBuilder.h"
#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "backends/cpu/threads/Apart.h"
#include "backends/cpu/vector/AccessGroups.h"
#include "backends/cpu/vector/AccessKind.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Speculation.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_VERSIONINTERIORPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// Makes assumptions in one `lanes` op, and builds in front of it the test that allows them.
class Interior final : InteriorFinder {
public:
  explicit Interior(LanesOp lanes)
      : InteriorFinder(lanes.getRegion()), lanes(lanes), outside(lanes.getLoc(), lanes),
        variation(lanes.analyze()) {}

  void removeBounds() {
    repeat([&] { return removeComparisons(); });
  }

  /// Assumes that `i / n` is the same in all lanes, as it is within a row of an image.
  void removeDivisions() {
    repeat([&] {
      SmallVector<Operation *> divisions;
      lanes.walk([&](Operation *op) {
        if (seldomWraps(op))
          divisions.push_back(op);
      });
      return static_cast<unsigned>(
          llvm::count_if(divisions, [&](Operation *op) { return removeDivision(op); }));
    });
  }

  /// Assumes that spans do not overlap, if fields can then share their wide accesses.
  void separateSpans() {
    // The tests grow as the square of this.
    constexpr size_t kMaxSpans = 12;
    llvm::SmallMapVector<Value, bool, 4> isWritten;
    lanes.walk([&](Operation *op) {
      if (std::optional<PlainAccess> access = PlainAccess::of(op))
        if (auto data = AddressForm::of(access->address).base.getDefiningOp<DataOp>())
          isWritten[data.getSpan()] |= access->isStore;
    });
    if (isWritten.size() > kMaxSpans || countSharedAccesses(true) <= countSharedAccesses(false))
      return;
    for (auto [index, entry] : llvm::enumerate(isWritten))
      for (auto [other, writesOther] : isWritten.getArrayRef().take_front(index))
        if (entry.second || writesOther)
          require(areApart(outside, entry.first, other));
    lanes->setAttr(kApartAttr, outside.getUnitAttr());
  }

  /// Null if nothing was assumed.
  [[nodiscard]] Value getTest() const { return test; }
  [[nodiscard]] unsigned getCount() const { return count; }

private:
  /// Removing the inner half of a clamp, say, exposes the outer half.
  void repeat(function_ref<unsigned()> remove) {
    constexpr int kMaxRounds = 4;
    for (int round = 0; round < kMaxRounds; ++round) {
      unsigned more = remove();
      if (more == 0)
        break;
      count += more;
      variation = lanes.analyze();
      unhoistable.clear();
    }
  }

  size_t countSharedAccesses(bool spansAreApart) {
    size_t shared = 0;
    lanes.walk([&](Block *block) {
      for (const AccessGroup &group : findAccessGroups(*block, variation, spansAreApart))
        shared += group.members.size() - 1;
    });
    return shared;
  }

  /// From the first lane's value to the last's.
  int64_t getSpan(Value index) { return variation[index].stride * (lanes.getLanes() - 1); }

  bool seldomWraps(Operation *op) {
    constexpr int64_t kFewestGroups = 4;
    if (!isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(op) || op->use_empty())
      return false;
    Value index = op->getOperand(0), divisor = op->getOperand(1);
    APInt constant;
    return index.getType().getIntOrFloatBitWidth() >= 32 && variation[index].isStrided() &&
           variation[index].stride > 0 && variation[divisor].isUniform() &&
           (!matchPattern(divisor, m_ConstantInt(&constant)) ||
            constant.sge(kFewestGroups * getSpan(index)));
  }

  bool removeDivision(Operation *op) {
    Value index = op->getOperand(0), first = hoist(index), divisor = hoist(op->getOperand(1));
    if (!first || !divisor)
      return false;
    ThreadBuilder b(outside.getLoc(), outside);
    first = LLVM::FreezeOp::create(b, first);
    Value positive = b.apply<arith::MaxSIOp>(Value(LLVM::FreezeOp::create(b, divisor)), 1);
    Value quotient = b.apply<arith::DivUIOp>(first, positive), start = b.mul(quotient, positive);
    // No lane's index is negative, and the last is in the same row as the first.
    Value last = b.add(first, getSpan(index));
    require(b.compare(Predicate::sgt, divisor, 0));
    require(b.compare(Predicate::sge, b.bitOr(first, last), 0));
    require(b.compare(Predicate::slt, b.sub(last, start), positive));
    ThreadBuilder here(op);
    op->getResult(0).replaceAllUsesWith(isa<arith::DivSIOp, arith::DivUIOp>(op)
                                            ? quotient
                                            : arith::SubIOp::create(here, index, start));
    return true;
  }

  bool isUniform(Value value) const override { return variation[value].isUniform(); }
  bool isRarelyTaken(scf::IfOp branch) const override { return branch->hasAttr(kUnlikelyAttr); }

  /// Adds to the test that `lhs predicate rhs` holds in every lane, if that can be tested.
  bool assume(Predicate predicate, Value lhs, Value rhs) override {
    bool indexIsLeft = variation[rhs].isUniform();
    Value index = indexIsLeft ? lhs : rhs;
    Value bound = indexIsLeft ? rhs : lhs;
    int64_t span = getSpan(index);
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
      LanesOp inside = addVersion(lanes, [](Interior &interior) { interior.removeBounds(); });
      // These can fail for a whole launch, which then still has the version above.
      addVersion(inside, [](Interior &interior) {
        interior.removeDivisions();
        if (interior.getTest())
          interior.removeBounds();
        interior.separateSpans();
      });
    }
  }

  /// Returns the copy; or `lanes` itself, if nothing could be assumed.
  LanesOp addVersion(LanesOp lanes, function_ref<void(Interior &)> assume) {
    OpBuilder builder(lanes);
    auto copy = cast<LanesOp>(builder.clone(*lanes));
    Interior interior(copy);
    assume(interior);
    if (!interior.getTest()) {
      copy.erase();
      return lanes;
    }
    auto choice =
        scf::IfOp::create(builder, lanes.getLoc(), interior.getTest(), /*withElseRegion=*/true);
    copy->moveBefore(choice.thenYield());
    lanes->moveBefore(choice.elseYield());
    assumed += interior.getCount();
    return copy;
  }
};

} // namespace
} // namespace dcc::cpu
