#include "backends/portable/threads/Resumable.h"
#include "backends/ring/CleanUp.h"
#include "backends/ring/Frame.h"
#include "backends/ring/Passes.h"
#include "backends/ring/Retries.h"
#include "backends/ring/SafeTrips.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/SanitizerMarks.h"

using namespace mlir;

namespace dcc::ring {
#define GEN_PASS_DEF_MAKESTEPPASS
#include "backends/ring/Passes.h.inc"

namespace {

constexpr int64_t kMaxFrameBytes = 256 << 10;

/// A frame starts with two words: the stop at which its thread is, over a byte for its status; and
/// its `waits`.
constexpr int64_t kWaitsOffset = 4, kHeaderBytes = 8;
constexpr int32_t kStatusBits = 8;

SmallVector<Operation *> findQueueOps(KernelOp kernel) {
  SmallVector<Operation *> ops;
  kernel.walk([&](Operation *op) {
    if (isQueueOp(op))
      ops.push_back(op);
  });
  return ops;
}

/// The kind of op says which queue it is for. One that came through memory may be the other.
void checkQueueAtRunTime(KernelOp kernel, Operation *op) {
  SyncBuilder b(op);
  Value given = op->getOperand(0);
  Value expected = DataOp::create(b, kernel.getQueue(isa<TryDequeueOp>(op) ? 0 : 1));
  op->setOperand(0, expected);
  if (!hasKnownRoots(given))
    b.when(b.compare(Predicate::ne, DistanceOp::create(b, given, expected), 0),
           [&] { TrapOp::create(b, "a queue was used against its direction"); });
}

bool needsFlatPointers(KernelOp kernel) {
  auto stops = llvm::filter_to_vector(findQueueOps(kernel), llvm::IsaPred<EnqueueOp>);
  size_t enqueues = stops.size();
  for (RetryLoop &retry : RetryLoop::findAll(kernel))
    stops.push_back(retry.placeStop());
  bool keeps = keepsPointers(kernel, stops);
  for (Operation *stop : llvm::drop_begin(stops, enqueues))
    stop->erase();
  return keeps;
}

class StepBuilder final : Windows {
public:
  explicit StepBuilder(KernelOp kernel)
      : kernel(kernel), isParallel(kernel.getRingAttr().isParallel()) {}

  /// Returns the size of a frame.
  int64_t build() {
    Value controlSpan = appendSpan(kernel, "ring.control", 32);
    Value frames = appendSpan(kernel, "ring.frames", 64);
    foldThreadIds();
    std::vector<RetryLoop> retries = RetryLoop::findAll(kernel);
    scf::IfOp entry = moveBodyIntoBranch(kernel);

    SyncBuilder top(entry);
    Value thread = isParallel ? ThreadIdOp::create(top, Axis::X) : top.i32(0);
    auto start = OffsetOp::create(top, DataOp::create(top, frames), thread, 0);
    header = start;
    control = DataOp::create(top, controlSpan);
    incoming = openWindow(top, kernel.getQueue(0), kIncomingWindow);
    if (Value queue = kernel.getQueue(1))
      outgoing = openWindow(top, queue, kOutgoingWindow);
    state = top.declare(top.i32(0));
    waits = top.declare(top.i32(0));
    status = top.declare(top.i32(0));
    SmallVector<Operation *> stops = placeStops(retries);
    Frame frame(entry, stops, header, kHeaderBytes);
    start.setScale(std::min(frame.getBytes(), kMaxFrameBytes));

    // A GPU rounds its threads up to whole blocks.
    Value threads = top.apply<arith::DivUIOp>(SizeOp::create(top, frames),
                                              frame.getBytes() / int64_t{sizeof(uint64_t)});
    Value exists = isParallel ? top.compare(Predicate::ult, thread, threads) : top.boolean(true);
    Value resumes = readHeader(top, exists);
    Value taken = isParallel ? LoadOp::create(top, top.getI32Type(), incoming.used, Order::Relaxed,
                                              Scope::Grid)
                             : top.i32(0);
    Value hasMessage = top.bitAnd(exists, top.compare(Predicate::ult, taken, incoming.count));
    entry.getConditionMutable().set(top.bitOr(resumes, hasMessage));

    portable::MarkedOps cuts(kernel, [&](Operation *op) { return llvm::is_contained(stops, op); });
    portable::makeResumable(entry.getThenRegion(), cuts, state,
                            [&](Operation *stop, int32_t number) { lower(stop, number, frame); });
    SyncBuilder end(entry.thenYield());
    finish(end, resumes);
    return frame.getBytes();
  }

private:
  struct Window {
    Value first, count, mask;
    /// The address of `RingWindow::used`.
    Value used;
    /// A sequential kernel's next position.
    Variable next;
  };

  /// A thread may suspend at an `enqueue`, and at the end of a trip of `retries`.
  SmallVector<Operation *> placeStops(MutableArrayRef<RetryLoop> retries) {
    SmallVector<Operation *> limits = findQueueOps(kernel), stops;
    for (RetryLoop &retry : retries)
      if (retry.awaitsThreads)
        limits.push_back(retry.loop.getYieldOp());
    if (!isParallel)
      peelSafeTrips(limits, *this);
    for (RetryLoop &retry : retries) {
      retry.watchExit();
      loopStops[stops.emplace_back(retry.placeStop())] = &retry;
    }
    for (Operation *op : findQueueOps(kernel)) {
      if (isa<EnqueueOp>(op))
        stops.push_back(op);
      else
        lowerTry(op);
    }
    return stops;
  }

  void lowerTry(Operation *op) const {
    SyncBuilder b(op);
    bool takes = isa<TryDequeueOp>(op);
    op->getResult(0).replaceAllUsesWith(claim(b, takes, [&] {
      b.write(waits, b.bitOr(b.read(waits), takes ? abi::kRingNeedsInput : abi::kRingNeedsRoom));
    }));
    op->erase();
  }

  void foldThreadIds() {
    kernel.walk([&](ThreadIdOp id) {
      if (isParallel && id.getAxis() == Axis::X)
        return;
      id.replaceAllUsesWith(SyncBuilder(id).i32(0));
      id.erase();
    });
  }

  Window openWindow(SyncBuilder &b, Value queue, int64_t offset) const {
    Value first = b.loadWord(offsetBy(b, control, offset + kFirst));
    // Clearing the sign shows the optimiser that a slot is never negative.
    return {first, b.loadWord(offsetBy(b, control, offset + kCount)),
            b.bitAnd(b.sub(SizeOp::create(b, queue), 1), INT32_MAX),
            offsetBy(b, control, offset + kUsed), b.declare(first)};
  }

  /// Returns whether the thread is suspended.
  Value readHeader(SyncBuilder &b, Value exists) const {
    b.when(exists, [&] { b.write(state, b.shiftRight(b.loadWord(header), kStatusBits)); });
    Value resumes = b.compare(Predicate::ne, b.read(state), 0);
    b.when(resumes, [&] { b.write(waits, b.loadWord(offsetBy(b, header, kWaitsOffset))); });
    return resumes;
  }

  void finish(SyncBuilder &b, Value resumed) const {
    Value place = b.sub(b.i32(0), b.read(state));
    b.when(b.bitOr(resumed, b.compare(Predicate::ne, place, 0)), [&] {
      StoreOp::create(b, b.bitOr(b.shiftLeft(place, kStatusBits), b.read(status)), header);
      StoreOp::create(b, b.read(waits), offsetBy(b, header, kWaitsOffset));
      Value address = offsetBy(b, control, kStatus);
      if (isParallel)
        AtomicOp::create(b, AtomicKind::Or, address, b.read(status), Order::Relaxed, Scope::Grid);
      else
        StoreOp::create(b, b.read(status), address);
    });
    for (const Window &window : {incoming, outgoing})
      if (!isParallel && window.used)
        StoreOp::create(b, b.sub(b.read(window.next), window.first), window.used);
  }

  void lower(Operation *stop, int32_t number, const Frame &frame) const {
    SyncBuilder b(stop);
    auto suspend = [&](Value needs) {
      frame.save(b, stop);
      b.write(status, needs);
      b.write(state, b.i32(-number));
    };
    Value wasRunning = b.equal(b.read(state), 0);
    b.when(b.equal(b.read(state), number), [&] {
      frame.restore(b, stop);
      b.write(state, b.i32(0));
    });
    if (const RetryLoop *retry = loopStops.lookup(stop))
      return b.when(wasRunning, [&] { retry->endTrip(b, stop, waits, suspend); });
    // A thread that resumes at an enqueue runs it again.
    auto enqueue = [&] { return claim(b, false, [&] { suspend(b.i32(abi::kRingNeedsRoom)); }); };
    stop->getResult(0).replaceAllUsesWith(
        b.choose(b.equal(b.read(state), 0), b.getI32Type(), enqueue, [&] { return b.i32(-1); }));
  }

  static Value countLeft(SyncBuilder &b, const Window &window) {
    return b.sub(b.add(window.first, window.count), b.read(window.next));
  }

  Run findRun(SyncBuilder &b, bool isIncoming) const override {
    const Window &window = isIncoming ? incoming : outgoing;
    Value slot = b.bitAnd(b.read(window.next), window.mask);
    return {slot,
            b.apply<arith::MinUIOp>(countLeft(b, window), b.add(b.sub(window.mask, slot), 1))};
  }

  void advance(SyncBuilder &b, bool isIncoming, Value count) const override {
    Variable next = isIncoming ? incoming.next : outgoing.next;
    b.write(next, b.add(b.read(next), count));
    b.write(waits, b.select(b.equal(count, 0), b.read(waits), b.i32(0)));
  }

  /// The next slot; or else -1, after `fail`.
  Value claim(SyncBuilder &b, bool isIncoming, function_ref<void()> fail) const {
    const Window &window = isIncoming ? incoming : outgoing;
    Value position = b.read(window.next), fits;
    if (isParallel) {
      Value index =
          AtomicOp::create(b, AtomicKind::Add, window.used, b.i32(1), Order::Relaxed, Scope::Grid);
      position = b.add(window.first, index);
      fits = b.compare(Predicate::ult, index, window.count);
    } else {
      fits = b.compare(Predicate::ne, countLeft(b, window), 0);
    }
    auto succeed = [&] {
      advance(b, isIncoming, b.i32(1));
      return b.bitAnd(position, window.mask);
    };
    return b.choose(fits, b.getI32Type(), succeed, [&] {
      fail();
      return b.i32(-1);
    });
  }

  KernelOp kernel;
  bool isParallel;
  Value control, header;
  Window incoming, outgoing;
  Variable state, waits, status;
  DenseMap<Operation *, const RetryLoop *> loopStops;
};

struct MakeStepPass final : impl::MakeStepPassBase<MakeStepPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    createCleanUp(/*flattens=*/true).getDependentDialects(registry);
  }

  LogicalResult cleanUp(bool flattens) {
    OpPassManager pm = createCleanUp(flattens);
    return runPipeline(pm, getOperation());
  }

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (!kernel.getRing() || kernel.isRingStep())
      markAllAnalysesPreserved();
    else if (failed(checkMode(kernel)) || failed(makeStep(kernel)))
      signalPassFailure();
  }

  LogicalResult checkMode(KernelOp kernel) {
    if (batchTarget.empty() || kernel.getRingAttr().getMode() != RingMode::Persistent)
      return success();
    InFlightDiagnostic error = emitError(kernel.getLoc());
    error << batchTarget.getValue() << " cannot keep a kernel resident, so ring kernel '"
          << kernel.getName() << "' cannot be persistent there";
    error.attachNote() << "in event-driven mode, it is launched for each batch of messages";
    return error;
  }

  LogicalResult makeStep(KernelOp kernel) {
    // The sanitizer runs no step, and its marks would keep pointers that a frame cannot hold.
    kernel.walk([](Operation *op) {
      if (isSanitizerMark(op))
        op->erase();
    });
    for (Operation *op : findQueueOps(kernel)) {
      checkQueueAtRunTime(kernel, op);
      if (isa<TryEnqueueOp>(op))
        kernel.setTriesEnqueue(true);
    }
    if (needsFlatPointers(kernel) && failed(cleanUp(/*flattens=*/true)))
      return failure();

    int64_t bytes = StepBuilder(kernel).build();
    if (bytes > kMaxFrameBytes)
      return emitError(kernel.getLoc())
             << "ring kernel '" << kernel.getName() << "' keeps " << bytes
             << " bytes of local variables while it waits, but the limit is " << kMaxFrameBytes;
    kernel.setFrameBytes(bytes);
    return cleanUp(/*flattens=*/false);
  }
};

} // namespace
} // namespace dcc::ring
