// An early return is a branch around what follows it, so a thread that has returned also gets past
// a barrier without waiting there. What tells a thread that skipped one is that it then accesses
// memory, or comes to the kernel's end, with no return statement on its way. So each thread keeps
// an `abi::Progress`, and reports the one that it had when it last did so.
#include "backends/cpu/sanitize/Events.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc::sanitize {
namespace {

bool spansGrid(Operation *op) {
  auto barrier = dyn_cast<BarrierOp>(op);
  return barrier && barrier.getScope() >= Scope::Grid;
}

bool hasOnlyBlockBarriers(KernelOp kernel) {
  return !anyOp(kernel, [](Operation *op) {
    auto barrier = dyn_cast<BarrierOp>(op);
    return barrier ? barrier.getScope() != Scope::Block : isBarrier(op);
  });
}

/// A thread that returns from a helper may have nothing more to do, and no op marks that return.
bool marksEveryWayOut(KernelOp kernel) {
  bool marks = kernel->hasAttr(kMarksReturnsAttr);
  kernel.walk([&](Operation *barrier) {
    if (isBarrier(barrier))
      for (Operation *op = barrier->getParentOp(); op != kernel; op = op->getParentOp())
        marks &= !op->getLoc()->findInstanceOf<CallSiteLoc>();
  });
  return marks;
}

abi::Site describe(Operation *barrier) {
  abi::Site site = makeSite(abi::Event::TileBarrier);
  if (auto tile = dyn_cast<TileBarrierOp>(barrier))
    site.tile = tile.getThreads();
  else if (cast<BarrierOp>(barrier).getScope() == Scope::Warp)
    site.tile = kWarpSize;
  else
    site.event = spansGrid(barrier) ? abi::Event::GridBarrier : abi::Event::BlockBarrier;
  return site;
}

/// A `Progress` in two of the thread's locals.
struct Variable {
  Value passed;
  Value step;
};

class BarrierEvents {
public:
  BarrierEvents(KernelOp kernel, Table &table)
      : table(table), b(&kernel.front().front()), tracks(table.header.tracksProgress),
        isTrusted(!tracks && hasOnlyBlockBarriers(kernel)) {
    if (tracks)
      for (Value *slot :
           {&current.passed, &current.step, &accessed.passed, &accessed.step, &returned}) {
        *slot = LocalOp::create(b, sizeof(int64_t), sizeof(int64_t), StringAttr());
        StoreOp::create(b, constant(0), *slot);
      }
  }

  void visit(Region &region, int loops) {
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(region.getOps()))) {
      int64_t before = barriers;
      if (isBarrier(op))
        arrive(op, loops);
      else if (tracks)
        track(op);
      for (Region &inner : op->getRegions())
        visit(inner, loops + (isa<scf::WhileOp>(op) ? 1 : 0));
      if (tracks && barriers != before)
        leaveBehind(op, loops);
    }
  }

  void end(KernelOp kernel) {
    moveTo(kernel.front().getTerminator());
    if (tracks && marksEveryWayOut(kernel))
      noteProgress();
    SmallVector<Value, 2> progress;
    if (tracks)
      progress = {load(accessed.passed), load(accessed.step)};
    addEvent(b, table, makeSite(abi::Event::End), progress);
  }

private:
  static constexpr int64_t kBarrierMask = (int64_t{1} << abi::kTripShift) - 1;

  void arrive(Operation *barrier, int loops) {
    ++barriers;
    moveTo(barrier);
    if (auto named = dyn_cast<NamedBarrierOp>(barrier))
      return addEvent(b, table, makeSite(abi::Event::NamedBarrier), named->getOperands());
    abi::Site site = describe(barrier);
    if (isTrusted && site.event == abi::Event::BlockBarrier)
      return reportPast(barrier);
    SmallVector<Value, 2> progress;
    if (tracks && loops == 0)
      progress = {constant(barriers), constant(0)};
    else if (tracks)
      progress = {load(current.passed), getStepPastBarrier()};
    addEvent(b, table, site, progress);
  }

  /// The backend takes a block's threads in order, so this comes before their other events.
  void reportPast(Operation *barrier) {
    b.setInsertionPointAfter(barrier);
    b.when(b.equal(b.getThreadNumber(), 0),
           [&] { addEvent(b, table, makeSite(abi::Event::PastBarrier)); });
  }

  void track(Operation *op) {
    moveTo(op);
    if (isa<ReturnedOp>(op))
      StoreOp::create(b, constant(1), returned);
    else if (auto probe = dyn_cast<ProbeOp>(op);
             probe && !table.getSharedRoots(probe.getAddress()).empty())
      noteProgress();
  }

  /// A thread that has returned still runs destructors.
  void noteProgress() {
    Value isLive = b.equal(load(returned), 0);
    for (Value Variable::*part : {&Variable::passed, &Variable::step}) {
      Value now = load(current.*part);
      StoreOp::create(b, b.select(isLive, now, load(accessed.*part)), accessed.*part);
    }
  }

  /// `op` is a barrier, or holds some.
  void leaveBehind(Operation *op, int loops) {
    b.setInsertionPointAfter(op);
    if (loops == 1)
      StoreOp::create(b, getStepPastBarrier(), current.step);
    if (loops != 0)
      return;
    StoreOp::create(b, constant(barriers), current.passed);
    StoreOp::create(b, constant(0), current.step);
    if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      b.setInsertionPointToStart(loop.getBeforeBody());
      StoreOp::create(b, b.add(b.bitOr(load(current.step), kBarrierMask), 1), current.step);
    }
  }

  Value getStepPastBarrier() {
    return b.bitOr(b.bitAnd(load(current.step), ~kBarrierMask), barriers);
  }

  void moveTo(Operation *op) {
    b.setInsertionPoint(op);
    b.setLoc(op->getLoc());
  }
  Value constant(int64_t value) { return b.constant(b.getI64Type(), value); }
  Value load(Value slot) { return LoadOp::create(b, b.getI64Type(), slot); }

  Table &table;
  ThreadBuilder b;
  bool tracks;
  /// Whether the block certainly takes each barrier as one.
  bool isTrusted;
  Variable current;
  Variable accessed;
  Value returned;
  /// Those that have been visited.
  int64_t barriers = 0;
};

} // namespace

void addBarrierEvents(KernelOp kernel, Table &table) {
  if (!table.header.groupsAreBlocks && !table.header.hasFences)
    return;
  table.header.tracksProgress = findSkippableBarrier(kernel) != nullptr;
  BarrierEvents events(kernel, table);
  events.visit(kernel.getBody(), 0);
  events.end(kernel);
}

} // namespace dcc::sanitize
