#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/Passes.h"
#include "passes/diagnostics/dataflow/RaceDetector.h"
#include "passes/diagnostics/dataflow/SkippedBarriers.h"
#include "passes/diagnostics/fixes/Fixes.h"

using namespace mlir;
using namespace dcc::rehearsal;

namespace dcc {
#define GEN_PASS_DEF_CHECKRACESPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

/// More reports than this add nothing, and each fix costs several rehearsals.
constexpr size_t kMaxReports = 8;

/// The loops that may order threads in a way that a rehearsal cannot follow.
SmallVector<Operation *> findWaits(KernelOp kernel) {
  SmallVector<Operation *> waits;
  for (const WaitingLoop &wait : findWaitingLoops(kernel))
    waits.push_back(wait.loop);
  bool isRelaxed = kernel.getConsistency().value_or(Consistency::Relaxed) == Consistency::Relaxed;
  for (const WaitingLoop &wait : findWaitingLoops(kernel, Reads::All))
    if (!isRelaxed || (wait.progress.empty() && !anyOp(wait.loop, isBarrier)))
      waits.push_back(wait.loop);
  return waits;
}

/// Updates of one element of a span by one thread of every block, as in `total[0] += s[0]`.
void addRacesBetweenBlocks(KernelOp kernel, const RaceDetector &first, ArrayRef<Operation *> waits,
                           SmallVector<Race> &races) {
  auto isInSpan = [](const auto &entry) { return getSpan(entry.first) != nullptr; };
  if (llvm::none_of(first.updates, isInSpan) || anyOp(kernel, joinsGrid))
    return;
  Sample sample = first.updates.front().second.sample;
  sample.shiftedAlong = findAxisOfBlocks(kernel);
  if (!sample.shiftedAlong)
    return;
  RaceDetector second(kernel, sample, waits);
  for (const auto &entry : first.updates)
    if (const auto *other = second.updates.find(entry.first);
        second.suits && isInSpan(entry) && other != second.updates.end() &&
        other->second.offset == entry.second.offset &&
        other->second.later.thread == entry.second.later.thread)
      races.push_back(entry.second);
}

/// The races of one sample; nothing if it does not suit the kernel.
std::optional<SmallVector<Race>> findRaces(KernelOp kernel, const Sample &sample,
                                           ArrayRef<Operation *> waits) {
  RaceDetector detector(kernel, sample, waits);
  if (!detector.suits)
    return std::nullopt;
  auto races = llvm::to_vector(llvm::make_second_range(detector.races));
  addRacesBetweenBlocks(kernel, detector, waits, races);
  return races;
}

/// The races on which two samples agree, or the only one that suits, in the largest block that
/// does.
SmallVector<Race> findCertainRaces(KernelOp kernel, ArrayRef<Sample::Inputs> samples) {
  SmallVector<Operation *> waits = findWaits(kernel);
  for (std::array<int32_t, 3> block : getPlausibleBlocks(kernel)) {
    SmallVector<Race> agreed;
    int votes = 0;
    for (Sample::Inputs inputs : samples) {
      std::optional<SmallVector<Race>> races = findRaces(kernel, {block, inputs}, waits);
      if (!races)
        continue;
      if (votes++ == 0)
        agreed = *races;
      llvm::erase_if(agreed, [&](const Race &race) {
        return llvm::none_of(*races, [&](const Race &other) {
          return race.earlier.op == other.earlier.op && race.later.op == other.later.op;
        });
      });
      if (agreed.empty() || votes == 2)
        break;
    }
    if (votes != 0)
      return agreed;
  }
  return {};
}

/// An index like `size - 1 - i` meets `i` only in a span that fits a block. It is safe to try one
/// if no other size or count would have to shrink with it.
bool countsFromOnlySize(KernelOp kernel) {
  DenseSet<Value> inputs;
  bool subtracts = false;
  kernel.walk([&](Operation *op) {
    if (isa<SizeOp, AddressOp>(op))
      inputs.insert(op->getOperand(0));
    subtracts |= isa<arith::SubIOp>(op);
  });
  return subtracts && inputs.size() == 1 && isa<SpanType>(inputs.begin()->getType()) &&
         llvm::none_of(kernel.getArguments(), [](Value parameter) {
           return parameter.getType().isInteger() && !parameter.use_empty();
         });
}

/// The line and column of `op`, or of the call that it was inlined at.
std::pair<unsigned, unsigned> getPlace(Operation *op) {
  Location location = op->getLoc();
  while (auto call = dyn_cast<CallSiteLoc>(location))
    location = call.getCaller();
  auto place = location->findInstanceOf<FileLineColLoc>();
  return place ? std::pair(place.getLine(), place.getColumn()) : std::pair(0U, 0U);
}

/// Tries a barrier on a copy of the kernel, at the start of the statement that `fix` precedes.
bool isCuredBy(const Fix &fix, Operation *next, const Race &race, KernelOp kernel) {
  FileLineColRange at = fix.edits.front().range;
  for (Operation *op = next->getPrevNode(); op; op = op->getPrevNode()) {
    if (isMemoryEffectFree(op))
      continue;
    if (getPlace(op) < std::pair(at.getStartLine(), at.getStartColumn()))
      break;
    next = op;
  }
  IRMapping copies;
  OwningOpRef<KernelOp> copy = cast<KernelOp>(kernel->clone(copies));
  OpBuilder builder(copies.lookup(next));
  Operation *barrier =
      BarrierOp::create(builder, next->getLoc(), ScopeAttr::get(kernel.getContext(), Scope::Block));
  RaceDetector detector(*copy, race.sample, findWaits(*copy));
  return !detector.races.contains({copies.lookup(race.earlier.op), copies.lookup(race.later.op)}) &&
         llvm::none_of(findSkippedBarriers(*copy),
                       [&](const SkippedBarrier &skip) { return skip.barrier == barrier; });
}

/// Whether the later access stores what it makes of the earlier one's value, to the same address.
bool isUpdate(const Race &race) {
  auto store = dyn_cast<StoreOp>(race.later.op);
  return store && isa<LoadOp>(race.earlier.op) && isSameAddress(store, race.earlier.op) &&
         store->getBlock() == race.earlier.op->getBlock() &&
         race.earlier.op->isBeforeInBlock(store);
}

std::optional<Fix> findFix(const Race &race, KernelOp kernel) {
  if (isUpdate(race))
    return makeAtomic(cast<StoreOp>(race.later.op));
  // In a span, the threads of the next block would still race.
  if (!isWithinBlock(getAccessedAddress(race.later.op)))
    return std::nullopt;
  for (Operation *op = race.later.op; op != kernel; op = op->getParentOp())
    if (std::optional<Fix> fix = insertBarrier(op); fix && isCuredBy(*fix, op, race, kernel))
      return fix;
  return std::nullopt;
}

Report describe(const Race &race) {
  const Sample &sample = race.sample;
  auto name = [&](const Race::Access &access) {
    return "thread " + nameThread(sample.getThreadIdx(access.thread), sample.block);
  };
  Operation *op = race.later.op;
  std::string start = "data race: " + nameMemory(op) + " is ";
  std::string message = start + nameAction(op) + " by " + name(race.later) + " and " +
                        nameAction(race.earlier.op) + " by " + name(race.earlier) +
                        " at the same index, with no barrier between";
  std::string note = "it is " + nameAction(race.earlier.op) + " here by " + name(race.earlier);
  if (race.isBetweenBlocks) {
    message = start + "updated at the same index by " + name(race.later) +
              " of every block, with no atomic";
    note = "each one reads the old value here";
  } else if (isUpdate(race)) {
    message = start + "updated at the same index by several threads, with no atomic";
  }
  return {102, op->getLoc(), message, {{race.earlier.op->getLoc(), note}}};
}

struct CheckRacesPass final : impl::CheckRacesPassBase<CheckRacesPass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    KernelOp kernel = getOperation();
    // A kernel that never asks which thread it is may be meant for one; DC009 reports that.
    if (kernel.hasOneThread() || !containsOp<ThreadIdOp, ThreadIdxOp, BlockIdOp, LaneIdOp>(kernel))
      return;
    DenseSet<Operation *> reported;
    size_t reports = 0;
    SmallVector<Race> races =
        findCertainRaces(kernel, {Sample::Powers, Sample::Masks, Sample::Blocks});
    if (races.empty() && countsFromOnlySize(kernel))
      races = findCertainRaces(kernel, {Sample::Blocks, Sample::Ragged});
    for (const Race &race : races) {
      if (reported.contains(race.earlier.op) || reported.contains(race.later.op) ||
          ++reports > kMaxReports)
        continue;
      reported.insert_range(std::array{race.earlier.op, race.later.op});
      Report report = describe(race);
      report.fix = findFix(race, kernel);
      report.emit(kernel);
    }
  }
};

} // namespace
} // namespace dcc
