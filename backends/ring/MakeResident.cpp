#include "backends/ring/CleanUp.h"
#include "backends/ring/Passes.h"
#include "backends/ring/RingBuilder.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::ring {
#define GEN_PASS_DEF_MAKERESIDENTPASS
#include "backends/ring/Passes.h.inc"

namespace {

using abi::RingCounters;

/// The first lane claims a slot for each, and hands them out in order.
void claimAsWarp(AtomicOp claim) {
  SyncBuilder b(claim);
  Value lanes = BallotOp::create(b, b.boolean(true)), lane = LaneIdOp::create(b);
  Value rank = math::CtPopOp::create(b, b.bitAnd(lanes, b.sub(b.shiftLeft(b.i32(1), lane), 1)));
  auto claimAll = [&]() -> Value {
    return AtomicOp::create(b, AtomicKind::Add, claim.getAddress(), math::CtPopOp::create(b, lanes),
                            claim.getOrder(), claim.getScope());
  };
  Value first = b.choose(b.equal(rank, 0), b.getI32Type(), claimAll, [&] { return b.i32(0); });
  first =
      ShuffleOp::create(b, ShuffleKind::Index, first, math::CountTrailingZerosOp::create(b, lanes));
  claim.replaceAllUsesWith(b.add(first, rank));
  claim.erase();
}

/// The device's side of `runtime/ring/Dispatcher.cpp`, with the same rules.
class Dispatcher {
public:
  explicit Dispatcher(KernelOp kernel)
      : kernel(kernel), ring(kernel.getRingAttr()), hasOutgoing(kernel.getQueue(1) != nullptr),
        b(kernel) {}

  void build() {
    Value controlSpan = kernel.getArgument(kernel.getNumArguments() - abi::kRingStepParameters);
    kernel.walk([&](AtomicOp op) {
      auto data = AddressForm::of(op.getAddress()).base.getDefiningOp<DataOp>();
      if (data && data.getSpan() == controlSpan && op.getKind() == AtomicKind::Add)
        claimAsWarp(op);
    });
    scf::IfOp step = moveBodyIntoBranch(kernel);
    b.setInsertionPoint(step);
    control = DataOp::create(b, controlSpan);
    incoming = DataOp::create(b, appendSpan(kernel, "ring.incoming", 64));
    outgoing = DataOp::create(b, appendSpan(kernel, "ring.outgoing", 64));
    capacity = kernel.appendParameter("ring.capacity", b.getI32Type());
    Value leads = ring.isParallel() ? b.equal(ThreadIdOp::create(b, Axis::X), 0) : b.boolean(true);
    declareState(leads);

    b.repeatWhile([&] {
      b.when(leads, [&] { awaitWork(); });
      meet();
      Value proceeds = b.compare(Predicate::ne, b.loadWord(field(kProceeds)), 0);
      step->moveBefore(b.getInsertionBlock(), b.getInsertionPoint());
      step.getConditionMutable().set(proceeds);
      meet();
      b.when(b.bitAnd(leads, proceeds), [&] { publish(); });
      return proceeds;
    });
  }

private:
  static constexpr int64_t kProceeds = offsetof(abi::RingControl, proceeds);
  static constexpr int64_t kTail = offsetof(RingCounters, tail);
  static constexpr int64_t kHead = offsetof(RingCounters, head);
  static constexpr int64_t kSharedStatus = offsetof(RingCounters, status);
  static constexpr int64_t kLeave = offsetof(RingCounters, leave);

  Value field(int64_t offset) { return offsetBy(b, control, offset); }
  Value narrow(Value position) { return b.resize(position, 32); }
  Value widen(Value count) { return b.resize(count, 64); }
  Value isSet(Value bits) { return b.compare(Predicate::ne, bits, 0); }
  Value has(abi::RingStatus bits) { return isSet(b.bitAnd(b.read(status), bits)); }

  /// Relaxed loads go over the bus together.
  Value loadShared(Value counters, int64_t offset) {
    return LoadOp::create(b, b.getI64Type(), offsetBy(b, counters, offset), Order::Relaxed,
                          Scope::System);
  }

  void storeShared(Value value, Value counters, int64_t offset) {
    StoreOp::create(b, value, offsetBy(b, counters, offset), Order::Release, Scope::System);
  }

  void meet() {
    if (ring.isParallel())
      BarrierOp::create(b, b.getAttr<ScopeAttr>(Scope::Grid));
  }

  void declareState(Value leads) {
    polls = b.declare(b.i32(0));
    status = b.declare(b.i32(0));
    taken = b.declare(b.constant(b.getI64Type(), 0));
    given = b.declare(b.constant(b.getI64Type(), 0));
    b.when(leads, [&] {
      b.write(status, narrow(loadShared(incoming, kSharedStatus)));
      b.write(taken, loadShared(incoming, kHead));
      if (hasOutgoing)
        b.write(given, loadShared(outgoing, kTail));
    });
  }

  Value countMessages(Value tail) {
    // The producer can fill one half of the queue while a step serves the other.
    Value half = b.shiftRight(b.add(SizeOp::create(b, kernel.getQueue(0)), 1), 1);
    Value count = b.apply<arith::MinUIOp>(narrow(b.sub(tail, b.read(taken))), half);
    if (ring.getProcessing() != RingProcessing::Hybrid)
      return count;
    Value inBatch = narrow(b.apply<arith::RemUIOp>(b.read(taken), ring.getBatch()));
    return b.select(b.bitAnd(has(abi::kRingIsBusy), b.equal(inBatch, 0)), b.i32(0),
                    b.apply<arith::MinUIOp>(count, b.sub(b.i32(ring.getBatch()), inBatch)));
  }

  void awaitWork() {
    Variable count = b.declare(b.getI32Type()), room = b.declare(b.i32(0));
    Variable proceeds = b.declare(b.getI1Type());
    Value pollsBefore = b.read(polls);
    b.repeatWhile([&] {
      Value tail = loadShared(incoming, kTail), leave = loadShared(incoming, kLeave);
      if (hasOutgoing)
        b.write(room, b.sub(capacity, narrow(b.sub(b.read(given), loadShared(outgoing, kHead)))));
      Value needsRoom = has(abi::kRingNeedsRoom);
      b.write(count, countMessages(tail));
      Value takes = b.bitOr(b.negate(needsRoom), has(abi::kRingNeedsInput));
      Value hasWork =
          b.bitOr(b.bitAnd(needsRoom, isSet(b.read(room))),
                  b.bitOr(b.bitAnd(takes, isSet(b.read(count))), has(abi::kRingIsRunnable)));

      Value now = b.add(b.read(polls), 1);
      b.write(polls, now);
      Value leaves =
          b.bitOr(isSet(leave), b.compare(Predicate::ugt, now, abi::kRingPollsPerLaunch));
      if (ring.getMode() == RingMode::EventDriven)
        leaves = b.bitOr(leaves,
                         b.compare(Predicate::ugt, b.sub(now, pollsBefore), abi::kRingIdlePolls));
      b.write(proceeds, b.bitAnd(hasWork, b.negate(leaves)));
      return b.negate(b.bitOr(hasWork, leaves));
    });
    FenceOp::create(b, Order::Acquire, Scope::System);
    openWindow(kIncomingWindow, taken, count);
    openWindow(kOutgoingWindow, given, room);
    StoreOp::create(b, b.i32(0), field(kStatus));
    StoreOp::create(b, b.resize(b.read(proceeds), 32), field(kProceeds));
  }

  void openWindow(int64_t window, Variable position, Variable count) {
    StoreOp::create(b, narrow(b.read(position)), field(window + kFirst));
    StoreOp::create(b, b.read(count), field(window + kCount));
    StoreOp::create(b, b.i32(0), field(window + kUsed));
  }

  void closeWindow(int64_t window, Variable position, Value counters, int64_t counter) {
    Value used = b.apply<arith::MinUIOp>(b.loadWord(field(window + kUsed)),
                                         b.loadWord(field(window + kCount)));
    b.when(isSet(used), [&] {
      b.write(position, b.add(b.read(position), widen(used)));
      storeShared(b.read(position), counters, counter);
    });
  }

  void publish() {
    if (hasOutgoing)
      closeWindow(kOutgoingWindow, given, outgoing, kTail);
    Value now = b.loadWord(field(kStatus));
    b.when(b.compare(Predicate::ne, now, b.read(status)), [&] {
      b.write(status, now);
      storeShared(widen(now), incoming, kSharedStatus);
    });
    closeWindow(kIncomingWindow, taken, incoming, kHead);
  }

  KernelOp kernel;
  RingAttr ring;
  bool hasOutgoing;
  SyncBuilder b;
  Value control, incoming, outgoing, capacity;
  /// The first thread's: its polls in this launch, the last status, and its place in each queue.
  Variable polls, status, taken, given;
};

struct MakeResidentPass final : impl::MakeResidentPassBase<MakeResidentPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    createCleanUp().getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (!getOperation().isRingStep())
      return markAllAnalysesPreserved();
    Dispatcher(getOperation()).build();
    if (OpPassManager pm = createCleanUp(); failed(runPipeline(pm, getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace dcc::ring
