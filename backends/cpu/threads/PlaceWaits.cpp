#include "backends/common/Rejoin.h"
#include "backends/common/ThreadBuilder.h"
#include "backends/cpu/Passes.h"
#include "backends/cpu/threads/Cuts.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"
#include "runtime/abi/cpu_abi.h"

using namespace mlir;
using dcc::abi::CpuWait;

namespace dcc::cpu {
#define GEN_PASS_DEF_PLACEWAITSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

void wait(ThreadBuilder &b, CpuWait kind, Value operand = {}) {
  WaitOp::create(b, static_cast<uint32_t>(kind), operand ? operand : b.i32(0));
}

/// Making all threads wait is right for a narrower barrier if all get to it together.
bool blockBarriersServe(KernelOp kernel) {
  if (KernelFacts::of(kernel).widestBarrier > Scope::Block)
    return false;
  bool hasNarrower = anyOp(kernel, [](Operation *op) {
    auto barrier = dyn_cast<BarrierOp>(op);
    return barrier ? barrier.getScope() == Scope::Warp : isBarrier(op);
  });
  return !hasNarrower ||
         canRunInLockstep(kernel.front(), Cuts(kernel.getBody()),
                          VariationAnalysis(kernel.getBody(), VariationAnalysis::acrossBlock));
}

/// Most loops that only look like a wait end within a few trips, so not every trip gives way.
void giveTurns(KernelOp kernel, ArrayRef<WaitingLoop> loops) {
  constexpr int kTripsInTurn = 16;
  ThreadBuilder b(&kernel.front().front());
  Value counter = LocalOp::create(b, sizeof(int32_t), sizeof(int32_t), StringAttr());
  StoreOp::create(b, b.i32(0), counter);
  for (const WaitingLoop &waiting : loops) {
    b.setLoc(waiting.loop->getLoc());
    b.setInsertionPoint(cast<scf::WhileOp>(waiting.loop).getYieldOp());
    Value trips = b.add(LoadOp::create(b, b.getI32Type(), counter), 1);
    StoreOp::create(b, trips, counter);
    b.when(b.equal(b.bitAnd(trips, kTripsInTurn - 1), 0), [&] { wait(b, CpuWait::Turn); });
  }
}

/// Whether lanes of one warp may go on from `op` in different rounds.
bool partsLanes(Operation *op) {
  auto tile = dyn_cast<TileBarrierOp>(op);
  return tile ? tile.getThreads() % kWarpSize != 0 : isa<WaitOp>(op);
}

void replaceWithWait(Operation *barrier) {
  ThreadBuilder b(barrier);
  if (auto tile = dyn_cast<TileBarrierOp>(barrier))
    wait(b, CpuWait::Tile, b.i32(tile.getThreads()));
  else if (auto named = dyn_cast<NamedBarrierOp>(barrier))
    wait(b, CpuWait::Named, b.add(b.mul(named.getCount(), abi::kCpuNamedBarriers), named.getId()));
  else if (Scope scope = cast<BarrierOp>(barrier).getScope().value_or(Scope::Block);
           scope == Scope::Warp)
    wait(b, CpuWait::Tile, b.i32(kWarpSize));
  else
    wait(b, scope == Scope::Block  ? CpuWait::Block
            : scope == Scope::Grid ? CpuWait::Grid
                                   : CpuWait::System);
  barrier->erase();
}

struct PlaceWaitsPass final : impl::PlaceWaitsPassBase<PlaceWaitsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    SmallVector<WaitingLoop> loops = findWaitingLoops(kernel);
    if (loops.empty() && blockBarriersServe(kernel))
      return;
    if (!loops.empty())
      giveTurns(kernel, loops);
    for (Operation *op : findRejoinPoints(kernel, partsLanes)) {
      ThreadBuilder b(op);
      wait(b, CpuWait::Lanes);
    }
    kernel.walk([](Operation *op) {
      if (isBarrier(op))
        replaceWithWait(op);
    });
    kernel->setAttr(kRoundsAttr, UnitAttr::get(&getContext()));
    ++inRounds;
  }
};

} // namespace
} // namespace dcc::cpu
