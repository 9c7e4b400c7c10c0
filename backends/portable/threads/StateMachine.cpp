#include "backends/portable/threads/StateMachine.h"
#include "backends/portable/threads/Barriers.h"
#include "backends/portable/threads/Release.h"
#include "backends/portable/threads/Resumable.h"

using namespace mlir;

namespace dcc::portable {
namespace {

/// In each round, a thread enters the kernel at the top and skips its way to the barrier where it
/// stopped. Its state is -k while it waits at stop k.
class StateMachine {
public:
  StateMachine(KernelOp kernel, const GroupSizes &stopping)
      : home(kernel.front()), cuts(kernel, [&](Operation *op) {
          return isRejoin(op) || (isSourceBarrier(op) && stopping.contains(getGroupSize(op)));
        }) {}

  void build(int32_t maxBlockThreads) {
    SmallVector<Operation *> stops;
    home.walk([&](Operation *op) {
      if (cuts.contains(op) && isBarrier(op))
        stops.push_back(op);
    });

    scf::WhileOp rounds = wrapBodyInLoop();
    SyncBuilder top(rounds);
    state = top.declare(top.i32(kRunning));
    release.emplace(top, stops, maxBlockThreads);
    makeResumable(rounds.getBefore(), cuts, state,
                  [&](Operation *barrier, int32_t number) { lowerStop(barrier, number); });

    SyncBuilder end(rounds.getConditionOp());
    rounds.getConditionOp().getConditionMutable().set(
        end.compare(Predicate::slt, end.read(state), kRunning));

    SyncBuilder b(rounds.getYieldOp());
    b.when(release->decide(b), [&] {
      Value waiting = b.read(state);
      b.write(state, b.sub(b.i32(0), waiting));
    });
  }

private:
  static constexpr int32_t kRunning = 0;

  scf::WhileOp wrapBodyInLoop() {
    SyncBuilder b(home.getTerminator());
    b.setLoc(home.getParentOp()->getLoc());
    auto rounds = scf::WhileOp::create(b, TypeRange(), ValueRange());
    b.createBlock(&rounds.getAfter());
    scf::YieldOp::create(b);
    Block *body = b.createBlock(&rounds.getBefore());
    body->getOperations().splice(body->end(), home.getOperations(), home.begin(),
                                 rounds->getIterator());
    scf::ConditionOp::create(b, b.boolean(true), ValueRange());
    return rounds;
  }

  void lowerStop(Operation *barrier, int32_t number) {
    SyncBuilder b(barrier);
    Value found = b.equal(b.read(state), number);
    b.when(b.equal(b.read(state), kRunning), [&] {
      b.write(state, b.i32(-number));
      release->arrive(b, barrier, number);
    });
    b.when(found, [&] { b.write(state, b.i32(kRunning)); });
  }

  Block &home;
  MarkedOps cuts;
  Variable state;
  std::optional<Release> release;
};

} // namespace

void runInRounds(KernelOp kernel, const GroupSizes &stopping, int32_t maxBlockThreads) {
  StateMachine(kernel, stopping).build(maxBlockThreads);
}

} // namespace dcc::portable
