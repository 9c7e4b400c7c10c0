#include "backends/portable/Passes.h"
#include "backends/portable/threads/Barriers.h"
#include "backends/portable/threads/Guards.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Waiting.h"

using namespace mlir;

namespace dcc::portable {
#define GEN_PASS_DEF_BOUNDSPINSPASS
#include "backends/portable/Passes.h.inc"

namespace {

bool isBlockBarrier(Operation &op) {
  auto barrier = dyn_cast<BarrierOp>(op);
  return barrier && !isCatchUp(barrier) && barrier.getScope() != Scope::Warp;
}

/// Where the writes that could end a wait are, seen from the loop.
class AwaitedWrites {
public:
  AwaitedWrites(const WaitingLoop &wait, const MarkedOps &waits) : wait(wait), waits(waits) {}

  [[nodiscard]] bool isAwaited(Operation *op) const {
    return isa<StoreOp, AtomicOp, CompareExchangeOp>(op) &&
           llvm::any_of(wait.reads, [&](Operation *read) { return mayTouchSameRoot(read, op); });
  }

  /// The first one in an op or a region, or null.
  template <class Code>
  Operation *findIn(Code &code) const {
    Operation *found = nullptr;
    code.walk([&](Operation *op) {
      found = isAwaited(op) ? op : nullptr;
      return found ? WalkResult::interrupt() : WalkResult::advance();
    });
    return found;
  }

  /// Whether each thread that waits has made one itself, since the block last met.
  [[nodiscard]] bool comesFirstInEveryThread() const {
    for (Operation *op = wait.loop; !isa<KernelOp>(op); op = op->getParentOp())
      for (Operation *before = op->getPrevNode(); before; before = before->getPrevNode())
        if (isAwaited(before) || isBlockBarrier(*before))
          return isAwaited(before);
    return false;
  }

  /// One that lockstep runs after the loop, with no block barrier between; or null.
  [[nodiscard]] Operation *findLater() const {
    for (Operation *op = wait.loop; !isa<KernelOp>(op); op = op->getParentOp()) {
      for (Operation *after = op->getNextNode(); after; after = after->getNextNode()) {
        if (isBlockBarrier(*after))
          return nullptr;
        if (Operation *write = findIn(*after))
          return write;
      }
      if (Operation *write = findInLaterRegion(*op->getParentRegion()))
        return write;
    }
    return nullptr;
  }

private:
  /// The other side of a branch goes first, unless it waits as well.
  Operation *findInLaterRegion(Region &region) const {
    Operation *parent = region.getParentOp();
    if (parent->getNumRegions() != 2 || region.getRegionNumber() != 0)
      return nullptr;
    Region &other = parent->getRegion(1);
    return isa<scf::WhileOp>(parent) || !waits.in(other).empty() ? findIn(other) : nullptr;
  }

  const WaitingLoop &wait;
  const MarkedOps &waits;
};

Value differs(SyncBuilder &b, Value lhs, Value rhs) {
  if (isa<PointerType>(lhs.getType()))
    return b.compare(Predicate::ne, DistanceOp::create(b, lhs, rhs), 0);
  Value lhsBits = b.toBits(lhs);
  return b.compare(Predicate::ne, lhsBits, b.toBits(rhs));
}

struct BoundSpinsPass final : impl::BoundSpinsPassBase<BoundSpinsPass> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<WaitingLoop> found = findWaitingLoops(getOperation());
    MarkedOps barriers(getOperation(), isSourceBarrier);
    // Threads that meet in a loop and write what it tests are working together, not waiting.
    llvm::erase_if(found, [&](const WaitingLoop &wait) {
      auto isWrittenInLoop = [&](Operation *read) {
        return AwaitedWrites({wait.loop, {read}, {}}, barriers).findIn(*wait.loop) != nullptr;
      };
      return barriers.contains(wait.loop) && llvm::all_of(wait.reads, isWrittenInLoop);
    });
    DenseSet<Operation *> spins;
    for (const WaitingLoop &wait : found)
      if (wait.progress.empty())
        spins.insert(wait.loop);
    MarkedOps waits(getOperation(), [&](Operation *op) { return spins.contains(op); });

    for (const WaitingLoop &wait : found)
      if (spins.contains(wait.loop) && failed(checkBarrierIsEnough(wait, waits)))
        signalPassFailure();
    for (const WaitingLoop &wait : found) {
      if (spins.contains(wait.loop))
        addCatchUp(wait.loop);
      limitIdleTrips(wait);
    }
  }

  LogicalResult checkBarrierIsEnough(const WaitingLoop &wait, const MarkedOps &waits) {
    auto refuse = [&](Location cause, StringRef why) -> LogicalResult {
      InFlightDiagnostic error = emitError(wait.loop->getLoc());
      error << target << " does not promise that other threads run while this loop waits for them";
      error.attachNote(cause) << why;
      return error;
    };
    AwaitedWrites writes(wait, waits);
    KernelOp kernel = getOperation();
    if (Operation *write = writes.findIn(*wait.loop))
      return refuse(write->getLoc(), "this takes a lock; update the data with atomics instead");
    if (!writes.findIn(*kernel))
      return refuse(wait.reads.front()->getLoc(), "the kernel never writes what this reads");
    if (Operation *write = writes.findLater(); write && !writes.comesFirstInEveryThread())
      return refuse(write->getLoc(), "a barrier before the loop would not wait for this write");
    return success();
  }

  static void addCatchUp(Operation *loop) {
    SyncBuilder b(loop);
    BarrierOp::create(b, b.getAttr<ScopeAttr>(Scope::Block))
        ->setDiscardableAttr(kCatchUpAttr, b.getUnitAttr());
  }

  void limitIdleTrips(const WaitingLoop &wait) {
    SyncBuilder before(wait.loop);
    Variable idle = before.declare(before.i32(0));
    for (Value value : wait.progress) {
      Variable last = before.declare(value.getType());
      bool isPointer = isa<PointerType>(value.getType());
      before.write(
          last, isPointer ? Value(NullOp::create(before))
                          : arith::ConstantOp::create(before, before.getZeroAttr(value.getType())));
      SyncBuilder b(wait.loop);
      b.setInsertionPointAfterValue(value);
      b.when(differs(b, value, b.read(last)), [&] { b.write(idle, b.i32(0)); });
      b.write(last, value);
    }

    SyncBuilder b(cast<scf::WhileOp>(wait.loop).getYieldOp());
    b.setLoc(wait.loop->getLoc());
    Value trips = b.add(b.read(idle), 1);
    b.write(idle, trips);
    b.when(b.compare(Predicate::ugt, trips, static_cast<int32_t>(maxTrips)), [&] {
      TrapOp::create(b, "this loop waits for a thread that " + target +
                            " does not run meanwhile, such as one of another block");
    });
  }
};

} // namespace
} // namespace dcc::portable
