#include "dialects/dotcompute/Ops.h"
#include "passes/Passes.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_CHECKRINGPASS
#include "passes/Passes.h.inc"

namespace {

/// What `op` is, if it needs the threads of a block to run together.
StringRef nameBlockFeature(Operation *op) {
  if (isBarrier(op))
    return "a barrier";
  if (isa<SharedOp, DynamicSharedOp>(op))
    return "shared memory";
  if (isWarpOp(op))
    return "a warp operation";
  bool isIndex = isa<ThreadIdxOp, BlockIdOp, BlockDimOp, GridDimOp, LaneIdOp>(op);
  return isIndex ? "any index but the thread's id" : "";
}

struct CheckRingPass final : impl::CheckRingPassBase<CheckRingPass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    KernelOp kernel = getOperation();
    bool isHandler = kernel.getRing() && !kernel.isRingStep();
    bool dequeues = false;
    DenseSet<Location> reported;
    kernel.walk([&](Operation *op) {
      dequeues |= isa<TryDequeueOp>(op);
      if (isQueueOp(op))
        checkDirection(op);
      else if (StringRef feature = nameBlockFeature(op);
               isHandler && !feature.empty() && reported.insert(op->getLoc()).second)
        refuse(op->getLoc()) << "a ring kernel has no blocks, so it cannot use " << feature;
    });
    if (!isHandler)
      return;
    if (!dequeues)
      refuse(kernel.getLoc()) << "ring kernel '" << kernel.getName() << "' never takes a message";
    if (kernel.getBlockSize() || kernel.getBarrierScope() || kernel.getBarrierCapacity())
      refuse(kernel.getLoc()) << "a ring kernel has no blocks, so it takes no block size, barrier "
                                 "scope or barrier capacity";
    checkMessage(kernel.getQueue(0), "output", "incoming");
    checkMessage(kernel.getQueue(1), "input", "outgoing");
  }

  InFlightDiagnostic refuse(Location location) {
    signalPassFailure();
    return emitError(location);
  }

  void checkDirection(Operation *op) {
    KernelOp kernel = getOperation();
    bool takes = isa<TryDequeueOp>(op);
    // A pointer that went through memory is checked when the kernel runs.
    if (!hasKnownRoots(op->getOperand(0)) && !kernel.isRingStep() && kernel.getQueue(takes ? 0 : 1))
      return;
    Value root = getUniqueRoot(op->getOperand(0));
    auto data = root ? root.getDefiningOp<DataOp>() : DataOp();
    Value queue = data ? data.getSpan() : Value();
    if (!queue || kernel.isRingStep() || !kernel.isQueue(queue)) {
      refuse(op->getLoc()) << "this must be one of the kernel's queues, known at compile time";
    } else if (queue != kernel.getQueue(takes ? 0 : 1)) {
      InFlightDiagnostic error = refuse(op->getLoc());
      error << "cannot " << (takes ? "dequeue from" : "enqueue on") << " '" << nameOf(queue)
            << "', which is the " << (takes ? "outgoing" : "incoming") << " queue";
      error.attachNote(queue.getLoc()) << "the first queue is incoming, and the second outgoing; "
                                          "to send several replies, take both";
    }
  }

  void checkMessage(BlockArgument queue, StringRef forbidden, StringRef role) {
    if (queue && getOperation().getArgAttrOfType<StringAttr>(queue.getArgNumber(),
                                                             KernelOp::kQueueAttr) == forbidden)
      refuse(queue.getLoc()) << "the messages of '" << nameOf(queue) << "' are for " << forbidden
                             << " only, but it is the " << role << " queue";
  }

  StringRef nameOf(Value queue) {
    return getOperation().getParameterName(cast<BlockArgument>(queue).getArgNumber());
  }
};

} // namespace
} // namespace dcc
