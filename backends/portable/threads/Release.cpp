#include "backends/portable/threads/Release.h"
#include "backends/portable/threads/Barriers.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc::portable {

static constexpr int32_t kNamed = 0;
static constexpr int32_t kRejoin = -1;
static constexpr int32_t kNever = INT32_MAX;

static int32_t getAwaited(Operation *barrier) {
  if (isRejoin(barrier))
    return kRejoin;
  return isa<NamedBarrierOp>(barrier) ? kNamed : getGroupSize(barrier);
}

Release::Release(SyncBuilder &top, ArrayRef<Operation *> barriers, int32_t maxBlockThreads) {
  if (llvm::all_of(barriers, [](Operation *op) { return getGroupSize(op) == kWholeBlock; }))
    return;
  progress = top.sharedWords("progress", 1);
  awaited = top.declare(top.i32(kWholeBlock));
  name = top.declare(top.i32(0));
  count = top.declare(top.i32(kWarpSize));

  llvm::SmallSetVector<int32_t, 4> sizes;
  for (Operation *barrier : barriers)
    sizes.insert(getAwaited(barrier));
  if (sizes.remove(kRejoin)) {
    earliest = top.sharedWords("earliest", llvm::divideCeil(maxBlockThreads, kWarpSize));
    position = top.declare(top.i32(kNever));
  }
  if (sizes.remove(kNamed)) {
    warpsAtName = top.sharedWords("warps_at_name", kNamedBarriers);
    warpsElsewhere = top.sharedWords("warps_elsewhere", 1);
    warpsWaiting = top.sharedWords("warps_waiting", 1);
  }
  for (int32_t size : sizes)
    groupings.push_back({size, top.sharedWords("held", llvm::divideCeil(maxBlockThreads, size))});
}

void Release::arrive(SyncBuilder &b, Operation *barrier, int32_t stop) {
  if (!progress)
    return;
  b.write(awaited, b.i32(getAwaited(barrier)));
  if (earliest) {
    int32_t otherwise = splits(getGroupSize(barrier), kWarpSize) ? 0 : kNever;
    b.write(position, b.i32(isRejoin(barrier) ? stop : otherwise));
  }
  if (auto named = dyn_cast<NamedBarrierOp>(barrier)) {
    b.write(name, b.bitAnd(named.getId(), kNamedBarriers - 1));
    b.write(count, named.getCount());
  }
}

Value Release::decide(SyncBuilder &b) {
  b.blockBarrier();
  if (!progress)
    return b.boolean(true);
  clearNotes(b);
  b.blockBarrier();
  leaveNotes(b);
  b.blockBarrier();
  Value released = readNotes(b);
  trapIfStuck(b, released);
  return released;
}

Value Release::getHeldWord(SyncBuilder &b, const Groups &groups) {
  return b.wordAt(groups.held, b.apply<arith::DivUIOp>(b.getThreadNumber(), groups.size));
}

Value Release::getNamedWord(SyncBuilder &b) { return b.wordAt(warpsAtName, b.read(name)); }

static Value getWarp(SyncBuilder &b) {
  return b.apply<arith::DivUIOp>(b.getThreadNumber(), kWarpSize);
}

static Value getWarpBit(SyncBuilder &b) {
  Value warp = getWarp(b);
  return b.shiftLeft(b.i32(1), warp);
}

Value Release::getEarliestWord(SyncBuilder &b) { return b.wordAt(earliest, getWarp(b)); }

/// Each thread clears the words that it will read.
void Release::clearNotes(SyncBuilder &b) {
  SmallVector<Value> words{progress};
  for (const Groups &groups : groupings)
    words.push_back(getHeldWord(b, groups));
  if (warpsAtName)
    words.append({getNamedWord(b), warpsElsewhere, warpsWaiting});
  for (Value word : words)
    b.storeContended(word, b.i32(0));
  if (earliest)
    b.storeContended(getEarliestWord(b), b.i32(kNever));
}

void Release::leaveNotes(SyncBuilder &b) {
  for (const Groups &groups : groupings)
    b.when(b.compare(Predicate::ne, b.read(awaited), groups.size), [&] {
      Value word = getHeldWord(b, groups);
      b.storeContended(word, b.i32(1));
    });
  if (earliest)
    AtomicOp::create(b, AtomicKind::Min, getEarliestWord(b), b.read(position), Order::Relaxed,
                     Scope::Block);
  if (!warpsAtName)
    return;
  auto addWarp = [&](Value word) {
    AtomicOp::create(b, AtomicKind::Or, word, getWarpBit(b), Order::Relaxed, Scope::Block);
  };
  Value isNamed = b.equal(b.read(awaited), kNamed);
  addWarp(warpsWaiting);
  b.when(isNamed, [&] { addWarp(getNamedWord(b)); });
  b.when(b.negate(isNamed), [&] { addWarp(warpsElsewhere); });
}

Value Release::readNotes(SyncBuilder &b) {
  Value released = warpsAtName ? isNamedComplete(b) : b.boolean(false);
  for (const Groups &groups : groupings) {
    Value complete = b.equal(b.loadWord(getHeldWord(b, groups)), 0);
    released = b.select(b.equal(b.read(awaited), groups.size), complete, released);
  }
  if (!earliest)
    return released;
  Value isFirst = b.equal(b.loadWord(getEarliestWord(b)), b.read(position));
  return b.select(b.equal(b.read(awaited), kRejoin), isFirst, released);
}

/// The warps that have arrived go on in full groups, lowest first, or all if no other is left.
Value Release::isNamedComplete(SyncBuilder &b) {
  Value complete = b.bitXor(b.loadWord(warpsElsewhere), -1);
  Value arrived = b.bitAnd(b.loadWord(getNamedWord(b)), complete);
  Value own = getWarpBit(b);
  Value lower = b.bitAnd(arrived, b.sub(own, 1));
  Value place = math::CtPopOp::create(b, lower);
  Value total = math::CtPopOp::create(b, arrived);

  Value roundedUp = b.add(b.read(count), kWarpSize - 1);
  Value needed = b.apply<arith::MaxUIOp>(b.apply<arith::DivUIOp>(roundedUp, kWarpSize), 1);
  Value going = b.sub(total, b.apply<arith::RemUIOp>(total, needed));
  Value hasArrived = b.compare(Predicate::ne, b.bitAnd(arrived, own), 0);
  Value inFullGroup = b.both(hasArrived, b.compare(Predicate::ult, place, going));
  return b.bitOr(inFullGroup, b.equal(arrived, b.loadWord(warpsWaiting)));
}

void Release::trapIfStuck(SyncBuilder &b, Value released) {
  b.when(released, [&] { b.storeContended(progress, b.i32(1)); });
  b.blockBarrier();
  b.when(b.equal(b.loadWord(progress), 0),
         [&] { TrapOp::create(b, "threads wait for each other at different barriers"); });
}

} // namespace dcc::portable
