#include "backends/common/Combine.h"
#include "backends/portable/Passes.h"
#include "backends/portable/threads/SyncBuilder.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace dcc::portable {
#define GEN_PASS_DEF_EMULATEWARPSPASS
#include "backends/portable/Passes.h.inc"

namespace {

constexpr unsigned kWordBits = 32;

bool isWide(Type type) { return type.getIntOrFloatBitWidth() > kWordBits; }

/// Shared memory that holds a scalar of any type in each cell. It is only accessed as words, so no
/// target has to view one array as two types.
class Cells {
public:
  Cells() = default;
  Cells(SyncBuilder &top, StringRef name, int32_t count, bool wide)
      : words(top.sharedWords(name, wide ? 2 * count : count)), count(count) {}

  void store(SyncBuilder &b, Value cell, Value value) const {
    Value whole = b.toBits(value);
    StoreOp::create(b, b.resize(whole, kWordBits), b.wordAt(words, cell));
    if (!isWide(value.getType()))
      return;
    Value high = b.resize(b.shiftRight(whole, kWordBits), kWordBits);
    StoreOp::create(b, high, getHighWord(b, cell));
  }

  Value load(SyncBuilder &b, Value cell, Type type) const {
    unsigned bits = type.getIntOrFloatBitWidth();
    Value whole = b.resize(b.loadWord(b.wordAt(words, cell)), bits);
    if (isWide(type)) {
      Value high = b.resize(b.loadWord(getHighWord(b, cell)), bits);
      whole = b.bitOr(whole, b.shiftLeft(high, kWordBits));
    }
    return b.createOrFold<arith::BitcastOp>(type, whole);
  }

private:
  Value getHighWord(SyncBuilder &b, Value cell) const {
    return b.wordAt(words, b.add(cell, count));
  }

  Value words;
  int32_t count = 0;
};

class Warps {
public:
  Warps(KernelOp kernel, ArrayRef<Operation *> ops, int32_t maxBlockThreads) {
    SyncBuilder top = SyncBuilder::atStart(kernel.front());
    rank = top.getThreadNumber();
    lane = top.bitAnd(rank, kWarpSize - 1);
    first = top.sub(rank, lane);
    lanes = top.apply<arith::MinUIOp>(top.sub(top.getVolume<BlockDimOp>(), first), kWarpSize);

    bool wide = llvm::any_of(ops, [](Operation *op) { return isWide(op->getResult(0).getType()); });
    if (llvm::any_of(ops, isWarpOp))
      values = Cells(top, "lanes", maxBlockThreads, wide);
    if (llvm::any_of(ops, llvm::IsaPred<BallotOp, WarpReduceOp>))
      totals = Cells(top, "warps", llvm::divideCeil(maxBlockThreads, kWarpSize), wide);
  }

  Value emulate(Operation *op) {
    SyncBuilder b(op);
    if (auto shuffle = dyn_cast<ShuffleOp>(op))
      return exchange(b, shuffle);
    if (auto reduction = dyn_cast<WarpReduceOp>(op))
      return reduce(b, reduction.getKind(), reduction.getValue());
    if (auto ballot = dyn_cast<BallotOp>(op)) {
      Value bit = arith::ExtUIOp::create(b, b.getI32Type(), ballot.getVote());
      return reduce(b, ReduceKind::Add, b.shiftLeft(bit, lane));
    }
    return lane;
  }

private:
  Value exchange(SyncBuilder &b, ShuffleOp shuffle) {
    Value source = getSourceLane(b, shuffle.getKind(), lane, shuffle.getOperand());
    source = b.select(b.compare(Predicate::ult, source, lanes), source, lane);
    values.store(b, rank, shuffle.getValue());
    b.blockBarrier();
    Value result = values.load(b, b.add(first, source), shuffle.getType());
    b.blockBarrier();
    return result;
  }

  /// The total has a cell of its own, so the next op may start while a slow thread still reads it.
  Value reduce(SyncBuilder &b, ReduceKind kind, Value value) {
    Type type = value.getType();
    Value warp = b.apply<arith::DivUIOp>(rank, kWarpSize);
    values.store(b, rank, value);
    b.blockBarrier();
    b.when(b.equal(lane, 0), [&] {
      foldLanes(b, kind, type);
      totals.store(b, warp, values.load(b, first, type));
    });
    b.blockBarrier();
    return totals.load(b, warp, type);
  }

  /// From the last lane down, folds each into the one without its top bit: 16 apart first, then 8.
  void foldLanes(SyncBuilder &b, ReduceKind kind, Type type) {
    OpBuilder::InsertionGuard resume(b);
    auto loop = scf::WhileOp::create(b, b.getI32Type(), lanes);
    Value count = b.createBlock(&loop.getBefore(), {}, b.getI32Type(), b.getLoc())->getArgument(0);
    Value last = b.sub(count, 1);
    scf::ConditionOp::create(b, b.compare(Predicate::ne, last, 0), last);

    Value source = b.createBlock(&loop.getAfter(), {}, b.getI32Type(), b.getLoc())->getArgument(0);
    Value leadingZeros = math::CountLeadingZerosOp::create(b, source);
    Value topBit = b.shiftRight(b.i32(INT32_MIN), leadingZeros);
    Value from = b.add(first, source);
    Value to = b.sub(from, topBit);
    Value lower = values.load(b, to, type);
    values.store(b, to, combine(b, getCombination(kind), lower, values.load(b, from, type)));
    scf::YieldOp::create(b, source);
  }

  Value rank;
  Value lane;
  /// The rank of the warp's first thread.
  Value first;
  /// Fewer than 32 in the last warp of some blocks.
  Value lanes;
  Cells values;
  Cells totals;
};

struct EmulateWarpsPass final : impl::EmulateWarpsPassBase<EmulateWarpsPass> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<Operation *> ops;
    getOperation().walk([&](Operation *op) {
      if (isWarpOp(op) || isa<LaneIdOp>(op))
        ops.push_back(op);
    });
    if (ops.empty())
      return;
    Warps warps(getOperation(), ops, static_cast<int32_t>(maxBlockThreads));
    for (Operation *op : ops) {
      op->getResult(0).replaceAllUsesWith(warps.emulate(op));
      op->erase();
    }
  }
};

} // namespace
} // namespace dcc::portable
