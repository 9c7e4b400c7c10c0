#include "backends/cuda/sync/GridBarriers.h"
#include "backends/cuda/dialect/Ops.h"
#include "backends/cuda/sync/CountingBarrier.h"
#include "runtime/abi/system_barrier.h"

using namespace mlir;
using Predicate = mlir::arith::CmpIPredicate;

namespace dcc::cuda {

static CountingBarrier amongBlocks(ThreadBuilder &b) {
  Value word = GridBarrierOp::create(b);
  return {b, word, Scope::Grid, b.getVolume<GridDimOp>()};
}

/// Calls `build` with this launch's word, where the launch group has other members.
static void inGroup(ThreadBuilder &b, function_ref<void(SystemBarrierOp, Value)> build) {
  auto group = SystemBarrierOp::create(b);
  b.when(b.compare(Predicate::sgt, group.getMembers(), 1), [&] {
    build(group, OffsetOp::create(b, group.getWords(), group.getSelf(), sizeof(uint64_t)));
  });
}

static void meetGroup(ThreadBuilder &b, SystemBarrierOp group, Value own) {
  Value arrivals = b.add(LoadOp::create(b, b.getI64Type(), own, Order::Relaxed, Scope::System), 1);
  StoreOp::create(b, arrivals, own, Order::Release, Scope::System);
  Value member = LocalOp::create(b, sizeof(int32_t), sizeof(int32_t), StringAttr());
  StoreOp::create(b, b.i32(0), member);
  b.repeatWhile([&] {
    Value index = LoadOp::create(b, b.getI32Type(), member);
    Value word = OffsetOp::create(b, group.getWords(), index, sizeof(uint64_t));
    Value isHere =
        b.compare(Predicate::uge,
                  LoadOp::create(b, b.getI64Type(), word, Order::Acquire, Scope::System), arrivals);
    Value next = b.select(isHere, b.add(index, 1), index);
    StoreOp::create(b, next, member);
    return b.compare(Predicate::slt, next, group.getMembers());
  });
}

GridBarriers::GridBarriers(KernelOp kernel, ThreadBuilder &start, Scope widest, int blockBarrierId)
    : blockBarrierId(blockBarrierId),
      returned(SharedOp::create(start, sizeof(int32_t), sizeof(int32_t),
                                start.getStringAttr("returned"))),
      claimed(SharedOp::create(start, sizeof(int32_t), sizeof(int32_t),
                               start.getStringAttr("claimed"))) {
  start.when(start.equal(start.getThreadNumber(), 0), [&] {
    for (Value variable : {returned, claimed})
      StoreOp::create(start, start.i32(0), variable);
  });
  ThreadBuilder end(kernel.front().getTerminator());
  buildExit(end, widest);
}

/// A block leaves with its last thread, and the launch with its last block.
void GridBarriers::buildExit(ThreadBuilder &b, Scope widest) {
  Value before =
      AtomicOp::create(b, AtomicKind::Add, returned, b.i32(1), Order::AcquireRelease, Scope::Block);
  Value count = b.add(before, 1);
  b.when(b.equal(count, b.getVolume<BlockDimOp>()), [&] {
    b.when(amongBlocks(b).leave(), [&] {
      Value zero = b.constant(b.getI64Type(), 0);
      StoreOp::create(b, zero, GridBarrierOp::create(b), Order::Relaxed, Scope::Grid);
      if (widest == Scope::System)
        inGroup(b, [&](SystemBarrierOp, Value own) {
          StoreOp::create(
              b, b.constant(b.getI64Type(), static_cast<int64_t>(abi::SystemBarrier::kLeft)), own,
              Order::Release, Scope::System);
        });
    });
  });
}

/// The block's first thread, unless that may have returned. The load also acquires what the
/// threads that have returned wrote.
Value GridBarriers::electLeader(ThreadBuilder &b) {
  Value allHere =
      b.equal(LoadOp::create(b, b.getI32Type(), returned, Order::Acquire, Scope::Block), 0);
  Value rank = b.choose(
      allHere, b.getI32Type(), [&] { return b.getThreadNumber(); },
      [&]() -> Value {
        return AtomicOp::create(b, AtomicKind::Exchange, claimed, b.i32(1), Order::Relaxed,
                                Scope::Block);
      });
  return b.equal(rank, 0);
}

void GridBarriers::build(ThreadBuilder &b, Scope scope) {
  SyncBlockOp::create(b, blockBarrierId);
  Value leads = electLeader(b);
  b.when(leads, [&] {
    Value isFirst = amongBlocks(b).arriveAndWait();
    if (scope != Scope::System)
      return;
    inGroup(b, [&](SystemBarrierOp group, Value own) {
      b.when(isFirst, [&] { meetGroup(b, group, own); });
      amongBlocks(b).arriveAndWait();
    });
  });
  SyncBlockOp::create(b, blockBarrierId);
  b.when(leads, [&] { StoreOp::create(b, b.i32(0), claimed, Order::Relaxed, Scope::Block); });
}

} // namespace dcc::cuda
