#include "backends/cpu/Passes.h"
#include "backends/cpu/vector/Widen.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_VECTORIZEPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// Builds the control flow of a group of lanes, and hands each other op to `Widen.h`.
class Vectorizer {
public:
  explicit Vectorizer(LanesOp lanes) : b(lanes), spansAreApart(lanes->hasAttr(kApartAttr)) {}

  void widen(Block &block) {
    SmallVector<AccessGroup, 0> groups = findAccessGroups(block, b.variation, spansAreApart);
    DenseMap<Operation *, const AccessGroup *> groupOf;
    for (const AccessGroup &group : groups)
      for (AccessGroup::Member member : group.members)
        groupOf[member.op] = &group;

    for (Operation &op : block) {
      b.setLoc(op.getLoc());
      std::optional<PlainAccess> access = PlainAccess::of(&op);
      const AccessGroup *group = groupOf.lookup(&op);
      if (!access)
        widen(&op);
      else if (!group)
        widenAccess(b, &op, *access);
      else if (group->leader.op == &op)
        widenAccessGroup(b, *group, *access);
    }
  }

private:
  void widen(Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      return;
    if (auto branch = dyn_cast<scf::IfOp>(op))
      return b.variation.diverges(op) ? widenDivergent(branch) : widenUniform(branch);
    if (auto loop = dyn_cast<scf::WhileOp>(op))
      return widen(loop);
    if (getAtomicAddress(op))
      return widenAtomic(b, op);
    if (isa<PrintOp>(op))
      return runLaneByLane(b, op);
    if (isWarpOp(op))
      return widenWarpOp(b, op);
    if (op->getNumResults() != 0)
      return widenArithmetic(b, op);
    copyForFirstLane(b, op);
  }

  /// Lists the values that carry `sources` into `targets`, in the form that each target has.
  SmallVector<Value> pack(ValueRange sources, ValueRange targets) {
    SmallVector<Value> packed;
    for (auto [source, target] : llvm::zip_equal(sources, targets))
      if (b.variation[target].isAffine())
        packed.push_back(b.getFirst(source));
      else
        packed.append(b.getParts(source));
    return packed;
  }

  /// Defines `targets` from the front of `packed`, and returns the rest.
  ValueRange unpack(ValueRange packed, ValueRange targets) {
    for (Value target : targets) {
      int64_t count = b.variation[target].isAffine() ? 1 : b.partCount;
      b.define(target, packed.take_front(count));
      packed = packed.drop_front(count);
    }
    return packed;
  }

  SmallVector<Type> getPackedTypes(ValueRange targets) {
    SmallVector<Type> types;
    for (Value target : targets)
      if (b.variation[target].isAffine())
        types.push_back(target.getType());
      else
        types.append(b.partCount, b.getVectorType(target.getType()));
    return types;
  }

  SmallVector<Value> getZeros(TypeRange types) {
    return llvm::map_to_vector(types, [&](Type type) { return b.constant(type, 0); });
  }

  void widenSide(scf::IfOp branch, Region &side, Block *into) {
    OpBuilder::InsertionGuard resume(b);
    b.setInsertionPointToStart(into);
    widen(side.front());
    scf::YieldOp::create(b, pack(side.front().getTerminator()->getOperands(), branch.getResults()));
  }

  void widenUniform(scf::IfOp branch) {
    auto copy =
        scf::IfOp::create(b, getPackedTypes(branch.getResults()), b.getFirst(branch.getCondition()),
                          true, branch.elseBlock() != nullptr);
    for (auto [side, into] : llvm::zip_equal(branch->getRegions(), copy->getRegions()))
      if (!side.empty())
        widenSide(branch, side, &into.front());
    unpack(copy.getResults(), branch.getResults());
  }

  /// Runs one side of a divergent branch under its mask, if any lane takes it.
  SmallVector<Value> widenMasked(scf::IfOp branch, Region &side, const Parts &condition) {
    if (side.empty())
      return {};
    if (side.front().without_terminator().empty())
      return pack(side.front().getTerminator()->getOperands(), branch.getResults());
    llvm::SaveAndRestore mask(b.mask, b.narrowMask(condition));
    SmallVector<Type> types = getPackedTypes(branch.getResults());
    auto ifAny = scf::IfOp::create(b, types, b.any(b.mask), true, true);
    widenSide(branch, side, ifAny.thenBlock());
    OpBuilder::InsertionGuard resume(b);
    b.setInsertionPointToStart(ifAny.elseBlock());
    scf::YieldOp::create(b, getZeros(types));
    return ifAny.getResults();
  }

  void widenDivergent(scf::IfOp branch) {
    Parts taken = b.getParts(branch.getCondition());
    SmallVector<Value> results = widenMasked(branch, branch.getThenRegion(), taken);
    SmallVector<Value> otherwise =
        widenMasked(branch, branch.getElseRegion(),
                    b.forEachPart([&](int64_t p) { return b.negate(taken[p]); }));
    for (auto [index, result] : llvm::enumerate(results))
      result = b.select(taken[index % b.partCount], result, otherwise[index]);
    unpack(results, branch.getResults());
  }

  /// A divergent loop runs until its last lane leaves. It carries the mask, and what each lane held
  /// on leaving; the loop's own values are never blended, so a counter stays scalar.
  void widen(scf::WhileOp loop) {
    bool diverges = b.variation.diverges(loop);
    scf::ConditionOp exit = loop.getConditionOp();
    SmallVector<Value> kept;
    SmallVector<Value> keptSources;
    for (auto [result, source] : llvm::zip_equal(loop.getResults(), exit.getArgs()))
      if (diverges && !result.use_empty()) {
        kept.push_back(result);
        keptSources.push_back(source);
      }
    SmallVector<Value> state;
    if (diverges) {
      state = getZeros(getPackedTypes(kept));
      state.append(b.narrowMask(Parts(b.partCount, b.constant(b.getVectorType(b.getI1Type()), 1))));
    }

    llvm::SaveAndRestore outerMask(b.mask);
    auto enter = [&](ValueRange arguments, Block &body) {
      ValueRange rest = unpack(arguments, body.getArguments());
      if (diverges)
        b.mask = rest.take_back(b.partCount);
      widen(body);
      return SmallVector<Value>(rest);
    };
    auto before = [&](OpBuilder &, Location, ValueRange arguments) {
      SmallVector<Value> next = enter(arguments, *loop.getBeforeBody());
      Value again = diverges ? retireLanes(exit, pack(keptSources, kept), next)
                             : b.getFirst(exit.getCondition());
      scf::ConditionOp::create(b, again,
                               join(pack(exit.getArgs(), loop.getAfterArguments()), next));
    };
    auto after = [&](OpBuilder &, Location, ValueRange arguments) {
      SmallVector<Value> next = enter(arguments, *loop.getAfterBody());
      scf::YieldOp::create(
          b, join(pack(loop.getYieldOp().getOperands(), loop.getBeforeArguments()), next));
    };

    SmallVector<Type> types = getPackedTypes(loop.getAfterArguments());
    llvm::append_range(types, ValueRange(state).getTypes());
    SmallVector<Value> inits = join(pack(loop.getInits(), loop.getBeforeArguments()), state);
    ValueRange results = scf::WhileOp::create(b, types, inits, before, after).getResults();
    if (diverges)
      unpack(results.take_back(state.size()), kept);
    else
      unpack(results, loop.getResults());
  }

  /// Updates a divergent loop's state at its exit test, and returns whether any lane stays.
  Value retireLanes(scf::ConditionOp exit, ValueRange results, MutableArrayRef<Value> state) {
    for (auto [index, result] : llvm::enumerate(results))
      state[index] = b.select(b.mask[index % b.partCount], result, state[index]);
    Parts staying = b.narrowMask(b.getParts(exit.getCondition()));
    llvm::copy(staying, state.take_back(b.partCount).begin());
    return b.any(staying);
  }

  static SmallVector<Value> join(SmallVector<Value> front, ArrayRef<Value> back) {
    llvm::append_range(front, back);
    return front;
  }

  LaneBuilder b;
  bool spansAreApart;
};

/// One lane is one thread, so its code is right as it stands.
void inlineSingleLane(LanesOp lanes) {
  lanes.walk([](Operation *op) {
    if (isa<LaneIndexOp, GuessStrideOp>(op)) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
  lanes->getBlock()->getOperations().splice(lanes->getIterator(), lanes.getBody()->getOperations());
}

LogicalResult check(LanesOp lanes) {
  WalkResult walk = lanes.getRegion().walk([&](Operation *op) {
    bool unknownRegion = op->getNumRegions() != 0 && !isa<scf::IfOp, scf::WhileOp>(op);
    bool partialWarp = isWarpOp(op) && lanes.getLanes() != kWarpSize;
    if (!unknownRegion && !partialWarp && !isBarrier(op) &&
        !isa<LocalOp, ThreadIdOp, ThreadIdxOp, LaneIdOp>(op))
      return WalkResult::advance();
    emitError(op->getLoc()) << "cannot vectorise '" << op->getName() << "' in " << lanes.getLanes()
                            << " lanes";
    return WalkResult::interrupt();
  });
  return failure(walk.wasInterrupted());
}

struct VectorizePass final : impl::VectorizePassBase<VectorizePass> {
  void runOnOperation() override {
    getOperation()->walk([&](LanesOp lanes) {
      if (failed(check(lanes)))
        return signalPassFailure();
      if (lanes.getLanes() == 1)
        inlineSingleLane(lanes);
      else
        Vectorizer(lanes).widen(*lanes.getBody());
      lanes.erase();
    });
  }
};

} // namespace
} // namespace dcc::cpu
