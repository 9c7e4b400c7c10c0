// The branches and loops of a rehearsal. All threads take each op together.
#include "passes/analysis/rehearsal/Rehearsal.h"
#include "dialects/source/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"
#include "passes/analysis/rehearsal/Machine.h"

using namespace mlir;

namespace dcc::rehearsal {
namespace {

/// Work is counted in ops, times the threads that differ in them.
constexpr size_t kWorkForKernel = 1'500'000, kWorkForLoop = 60'000;
constexpr int kMaxTrips = 64;

bool endsThread(Block *block) {
  return block && llvm::any_of(*block, llvm::IsaPred<source::ThreadExitOp, TrapOp>);
}

class Rehearsal {
public:
  Rehearsal(KernelOp kernel, const Sample &sample, Observer &observer)
      : machine(kernel, sample), observer(observer), threads(sample.getThreads()) {
    state.frames.push_back({kernel, SmallVector<Path, 0>(threads)});
    state.lives.resize(threads, State::Running);
    run(kernel.front());
    if (goesOn && !hasMissedBarrier)
      observer.seeEnd(state);
  }

  bool suits = true;

private:
  void run(Block &block) {
    for (Operation &op : block.without_terminator()) {
      goesOn = goesOn && work < kWorkForKernel;
      if (!goesOn)
        return;
      if (auto branch = dyn_cast<scf::IfOp>(op))
        run(branch);
      else if (auto loop = dyn_cast<scf::WhileOp>(op))
        run(loop);
      else
        runLeaf(&op);
    }
  }

  void runLeaf(Operation *op) {
    if (op->getNumRegions() != 0) {
      goesOn = false;
    } else if (isa<source::ThreadExitOp, TrapOp>(op)) {
      end(op);
    } else if (isBarrier(op)) {
      ++barriers;
      goesOn = observer.seeBarrier(op, state);
    } else if (Value address = getAccessedAddress(op)) {
      auto store = dyn_cast<StoreOp>(op);
      suits = !machine.overrunsSharedArray(op, state);
      goesOn = suits && observer.seeAccess(op, machine.get(address),
                                           store ? &machine.get(store.getValue()) : nullptr, state);
    }
    if (goesOn)
      work += machine.run(op, state);
  }

  /// To drop a thread that only may have ended loses findings, but invents none.
  void end(Operation *op) {
    for (size_t thread = 0; thread < threads; ++thread) {
      if (isa<TrapOp>(op) && state.surelyRuns(thread) && state.guess == 0)
        suits = goesOn = false;
      if (state.mayRun(thread))
        state.lives[thread] = State::Returned;
    }
  }

  /// The condition, if it is unknown but the same in every thread that runs; else zero.
  [[nodiscard]] uint64_t getCommonUnknown(const Lanes &condition) const {
    std::optional<Lane> common;
    for (size_t thread = 0; thread < threads; ++thread) {
      if (!state.mayRun(thread))
        continue;
      if (Lane lane = condition.at(thread); lane.isKnown || lane != common.value_or(lane))
        return 0;
      common = condition.at(thread);
    }
    return common ? common->bits | 1 : 0;
  }

  /// Takes out of the innermost frame the threads whose condition is not `side`. Returns whether
  /// any is left.
  bool narrow(const Lanes &condition, bool side, bool isCommon) {
    bool any = false;
    for (auto [thread, path] : llvm::enumerate(state.frames.back().paths)) {
      Lane lane = condition.at(thread);
      if (lane.isKnown)
        path.isActive &= (lane.bits != 0) == side;
      else if (!isCommon)
        path.doubt = Lane::known(path.doubt + side).mix(lane).bits | 1;
      any |= state.mayRun(thread);
    }
    work += threads / 8;
    return any;
  }

  void enter(Operation *op) {
    SmallVector<Path, 0> paths = state.frames.back().paths;
    state.frames.push_back({op, std::move(paths)});
  }

  /// Threads that might leave the kernel here stay, so that the rest of it is seen.
  void avoidExit(scf::IfOp branch, Lanes &condition) {
    bool thenEnds = endsThread(branch.thenBlock());
    if (thenEnds == endsThread(branch.elseBlock()))
      return;
    bool isCommon = getCommonUnknown(condition) != 0;
    for (size_t thread = 0; thread < threads; ++thread)
      if (!isCommon && !condition.at(thread).isKnown && state.mayRun(thread))
        state.lives[thread] = State::MayHaveReturned;
    for (Lane &lane : condition)
      lane = lane.isKnown ? lane : Lane::known(!thenEnds);
  }

  void run(scf::IfOp branch) {
    Lanes condition = machine.get(branch.getCondition());
    avoidExit(branch, condition);
    uint64_t outerGuess = state.guess, common = getCommonUnknown(condition);
    std::array<SmallVector<Lanes>, 2> yielded;
    for (bool side : {true, false}) {
      Block *block = side ? branch.thenBlock() : branch.elseBlock();
      if (!block)
        continue;
      enter(branch);
      if (common != 0)
        state.guess = Lane::known(outerGuess + side).mix(Lane::known(common)).bits | 1;
      if (narrow(condition, side, common != 0)) {
        run(*block);
        yielded[side] = read(block->back().getOperands());
      }
      state.frames.pop_back();
    }
    state.guess = outerGuess;

    for (OpResult result : branch.getResults()) {
      auto from = [&](bool side) {
        const SmallVector<Lanes> &ran = yielded[yielded[side].empty() ? !side : side];
        return ran.empty() ? Lanes{Lane()} : ran[result.getResultNumber()];
      };
      machine.set(result, merge(condition, from(true), from(false)));
    }
  }

  Lanes merge(const Lanes &condition, const Lanes &onTrue, const Lanes &onFalse) {
    if (onTrue == onFalse)
      return onTrue;
    Lanes merged(std::max({condition.size(), onTrue.size(), onFalse.size()}));
    for (auto [thread, lane] : llvm::enumerate(merged)) {
      Lane test = condition.at(thread), first = onTrue.at(thread), second = onFalse.at(thread);
      if (test.isKnown || first == second)
        lane = test.bits != 0 ? first : second;
      else
        lane = test.mix(first).mix(second);
    }
    work += merged.size();
    return merged;
  }

  /// The results of a loop, as its threads leave it.
  struct Exits {
    SmallVector<Lanes> results;
    /// For each thread, a hash of its unknown tests so far.
    Lanes tests;
  };

  /// Each thread that has just run the loop's test takes its results from this trip.
  void recordExits(scf::WhileOp loop, const Lanes &condition, Exits &exits) {
    SmallVector<Lanes> sent = read(loop.getConditionOp().getArgs());
    for (size_t thread = 0; thread < threads; ++thread) {
      if (!state.mayRun(thread))
        continue;
      if (Lane test = condition.at(thread); !test.isKnown)
        exits.tests[thread] = exits.tests[thread].mix(test);
      for (auto [result, value] : llvm::zip_equal(exits.results, sent))
        result[thread] = value.at(thread);
    }
    work += threads * sent.size() / 8;
  }

  void run(scf::WhileOp loop) {
    if (!observer.seeLoop(loop)) {
      goesOn = false;
      return;
    }
    Exits exits{SmallVector<Lanes>(loop.getNumResults(), Lanes(threads)),
                Lanes(threads, Lane::known(0))};
    size_t workBefore = work, barriersBefore = barriers;
    uint64_t outerGuess = state.guess;
    enter(loop);
    write(loop.getBeforeArguments(), loop.getInits());
    for (int trip = 0, unknownTrips = 0; goesOn; ++trip) {
      run(*loop.getBeforeBody());
      if (!goesOn)
        break;
      Lanes condition = machine.get(loop.getConditionOp().getCondition());
      recordExits(loop, condition, exits);
      bool isCommon = getCommonUnknown(condition) != 0;
      if (isCommon)
        state.guess = Lane::of(loop).mix(Lane::known(outerGuess)).bits | 1;
      if (!narrow(condition, true, isCommon))
        break;
      unknownTrips += llvm::any_of(llvm::seq(threads), [&](size_t thread) {
        return !condition.at(thread).isKnown && state.mayRun(thread);
      });
      // An even number of trips leaves a double buffer as it was.
      if (trip >= 2 && trip % 2 == 0 &&
          (unknownTrips >= 2 || trip >= kMaxTrips || work - workBefore > kWorkForLoop)) {
        cutShort(loop, exits, barriers == barriersBefore);
        break;
      }
      barriersBefore = barriers;
      write(loop.getAfterArguments(), loop.getConditionOp().getArgs());
      run(*loop.getAfterBody());
      write(loop.getBeforeArguments(), loop.getYieldOp().getOperands());
    }
    state.frames.pop_back();
    state.guess = outerGuess;
    setResults(loop, exits);
  }

  void cutShort(scf::WhileOp loop, Exits &exits, bool lastTripHadNoBarrier) {
    for (size_t thread = 0; thread < threads; ++thread)
      if (state.mayRun(thread))
        exits.tests[thread] = exits.tests[thread].mix(Lane::of(loop));
    if (!anyOp(loop, isBarrier))
      return;
    hasMissedBarrier = true;
    if (lastTripHadNoBarrier)
      observer.seeSkippedBarrier();
  }

  void setResults(scf::WhileOp loop, Exits &exits) {
    for (auto [result, lanes] : llvm::zip_equal(loop.getResults(), exits.results)) {
      // Threads that leave at different trips must not seem to differ in the flag for `return`.
      bool isFlag = result.getType().isInteger(1) && containsOp<source::ThreadExitOp>(loop);
      for (auto [lane, test] : llvm::zip_equal(lanes, exits.tests))
        if (!test.isKnown)
          lane = (isFlag && lane.isKnown ? Lane::of(loop) : test).mix(lane);
      machine.set(result, std::move(lanes));
    }
  }

  SmallVector<Lanes> read(ValueRange values) {
    return goesOn ? llvm::map_to_vector(values, [&](Value value) { return machine.get(value); })
                  : SmallVector<Lanes>();
  }

  void write(ValueRange arguments, ValueRange values) {
    for (auto [argument, lanes] : llvm::zip(arguments, read(values)))
      machine.set(argument, std::move(lanes));
  }

  Machine machine;
  Observer &observer;
  size_t threads;
  State state;
  size_t work = 0, barriers = 0;
  bool goesOn = true, hasMissedBarrier = false;
};

} // namespace

bool rehearse(KernelOp kernel, const Sample &sample, Observer &observer) {
  return Rehearsal(kernel, sample, observer).suits;
}

SmallVector<std::array<int32_t, 3>> getPlausibleBlocks(KernelOp kernel) {
  std::array<int32_t, 3> likely = getLikelyBlock(kernel);
  if (kernel.getBlockSize())
    return {likely};
  if (likely[2] > 1)
    return {likely, {4, 4, 2}};
  if (likely[1] > 1)
    return {likely, {8, 8, 1}, {4, 4, 1}};
  return {likely, {128, 1, 1}, {64, 1, 1}, {kWarpSize, 1, 1}};
}

std::optional<Axis> findAxisOfBlocks(KernelOp kernel) {
  std::optional<Axis> first;
  auto see = [&](auto index) { first = std::min(first.value_or(Axis::Z), index.getAxis()); };
  kernel.walk([&](ThreadIdOp index) { see(index); });
  kernel.walk([&](BlockIdOp index) { see(index); });
  return first;
}

Scope getScope(BarrierOp barrier) {
  return barrier.getScope().value_or(
      barrier->getParentOfType<KernelOp>().getBarrierScope().value_or(Scope::Block));
}

bool joinsGrid(Operation *op) {
  return isa<BarrierOp>(op) && getScope(cast<BarrierOp>(op)) >= Scope::Grid;
}

int32_t getThreadsJoined(Operation *barrier) {
  if (auto tile = dyn_cast<TileBarrierOp>(barrier))
    return static_cast<int32_t>(tile.getThreads());
  if (auto scoped = dyn_cast<BarrierOp>(barrier))
    return getScope(scoped) == Scope::Warp ? kWarpSize : kMaxBlockThreads;
  return 0;
}

} // namespace dcc::rehearsal
