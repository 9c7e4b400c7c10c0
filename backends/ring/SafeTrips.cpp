#include "backends/ring/SafeTrips.h"
#include "mlir/IR/IRMapping.h"
#include "passes/transforms/CopyBlock.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace dcc::ring {
namespace {

struct Demand {
  /// The most enqueues in one trip, and then dequeues.
  std::array<int32_t, 2> most = {};
  bool isBounded = true;
};

/// Both the state and the result are whether the loop goes on, the loop's values, and its results.
ValueRange buildCopy(SyncBuilder &b, scf::WhileOp loop, Value trips, ValueRange start) {
  SmallVector<Value> inits = {trips};
  llvm::append_range(inits, start);
  size_t carried = loop.getInits().size();
  auto test = [&](OpBuilder &, Location, ValueRange state) {
    scf::ConditionOp::create(b, b.bitAnd(state[1], b.compare(Predicate::ne, state[0], 0)), state);
  };
  auto trip = [&](OpBuilder &, Location, ValueRange state) {
    ValueRange values = state.slice(2, carried), results = state.drop_front(2 + carried);
    Value left = b.sub(state[0], 1);
    SmallVector<Value> sent = copyBlock(b, *loop.getBeforeBody(), values);
    ValueRange passed = ArrayRef(sent).drop_front();
    auto yield = [&](ValueRange next, ValueRange outcome) {
      scf::YieldOp::create(b, llvm::to_vector(llvm::concat<Value>(next, outcome)));
    };
    auto branch = scf::IfOp::create(
        b, sent.front(),
        [&](OpBuilder &, Location) { yield(copyBlock(b, *loop.getAfterBody(), passed), results); },
        [&](OpBuilder &, Location) { yield(values, passed); });
    SmallVector<Value> next = {left, sent.front()};
    llvm::append_range(next, branch.getResults());
    scf::YieldOp::create(b, next);
  };
  return scf::WhileOp::create(b, ValueRange(inits).getTypes(), inits, test, trip)
      .getResults()
      .drop_front();
}

/// Runs the copy once, as far as the end of a run of slots. Returns its trips, and the new state.
std::pair<Value, ValueRange> coverRuns(SyncBuilder &b, scf::WhileOp loop, Demand demand,
                                       const Windows &windows, ValueRange state) {
  Value trips = b.i32(INT32_MAX);
  std::array<Value, 2> firstSlots;
  std::array<Variable, 2> nextSlots;
  for (bool isIncoming : {false, true})
    if (int32_t each = demand.most[isIncoming]; each > 0) {
      Windows::Run run = windows.findRun(b, isIncoming);
      trips = b.apply<arith::MinUIOp>(trips, b.apply<arith::DivUIOp>(run.length, each));
      firstSlots[isIncoming] = run.firstSlot;
      nextSlots[isIncoming] = b.declare(run.firstSlot);
    }
  state = buildCopy(b, loop, trips, state);
  state.front().getDefiningOp()->walk([&](Operation *op) {
    if (!isQueueOp(op))
      return;
    SyncBuilder here(op);
    Variable next = nextSlots[isa<TryDequeueOp>(op)];
    Value slot = here.read(next);
    here.write(next,
               arith::AddIOp::create(here, slot, here.i32(1), arith::IntegerOverflowFlags::nsw));
    op->getResult(0).replaceAllUsesWith(slot);
    op->erase();
  });
  for (bool isIncoming : {false, true})
    if (firstSlots[isIncoming])
      windows.advance(b, isIncoming, b.sub(b.read(nextSlots[isIncoming]), firstSlots[isIncoming]));
  return {trips, state};
}

void peel(scf::WhileOp loop, Demand demand, const Windows &windows) {
  SyncBuilder b(loop);
  SmallVector<Value> inits = {b.boolean(true)};
  llvm::append_range(inits, loop.getInits());
  for (Type type : loop.getResultTypes())
    inits.push_back(arith::ConstantOp::create(b, b.getZeroAttr(type)));
  auto copy = scf::WhileOp::create(
      b, ValueRange(inits).getTypes(), inits,
      [&](OpBuilder &, Location, ValueRange state) {
        auto [trips, next] = coverRuns(b, loop, demand, windows, state);
        scf::ConditionOp::create(b, b.bitAnd(next.front(), b.compare(Predicate::ne, trips, 0)),
                                 next);
      },
      [&](OpBuilder &, Location, ValueRange state) { scf::YieldOp::create(b, state); });

  size_t carried = loop.getInits().size();
  auto rest = scf::IfOp::create(b, loop.getResultTypes(), copy.getResult(0),
                                /*addThenBlock=*/true, /*addElseBlock=*/true);
  loop->replaceAllUsesWith(rest);
  loop.getInitsMutable().assign(copy.getResults().slice(1, carried));
  loop->moveBefore(rest.thenBlock(), rest.thenBlock()->end());
  b.setInsertionPointToEnd(rest.thenBlock());
  scf::YieldOp::create(b, loop.getResults());
  b.setInsertionPointToEnd(rest.elseBlock());
  scf::YieldOp::create(b, copy.getResults().drop_front(1 + carried));
}

} // namespace

void peelSafeTrips(ArrayRef<Operation *> limits, const Windows &windows) {
  llvm::MapVector<scf::WhileOp, Demand> demands;
  for (Operation *op : limits) {
    auto loop = op->getParentOfType<scf::WhileOp>();
    if (!loop)
      continue;
    Demand &demand = demands[loop];
    ++demand.most[isa<TryDequeueOp>(op)];
    demand.isBounded &= isQueueOp(op);
    while ((loop = loop->getParentOfType<scf::WhileOp>()))
      demands[loop].isBounded = false;
  }
  for (auto [loop, demand] : demands)
    if (demand.isBounded && llvm::none_of(loop.getResultTypes(), llvm::IsaPred<PointerType>))
      peel(loop, demand, windows);
}

} // namespace dcc::ring
