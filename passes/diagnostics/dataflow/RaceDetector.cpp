#include "passes/diagnostics/dataflow/RaceDetector.h"
#include "passes/analysis/Address.h"

using namespace mlir;
using namespace dcc::rehearsal;

namespace dcc {

static bool isOrdered(Operation *op) { return isa<LoadOp, StoreOp>(op) && getOrder(op); }

/// Code often peeks at the target of these with a plain load, and is right whatever it sees.
static bool allowsPeeking(Operation *op) {
  auto atomic = dyn_cast<AtomicOp>(op);
  return !atomic || (atomic.getKind() != AtomicKind::Add && atomic.getKind() != AtomicKind::Sub);
}

RaceDetector::RaceDetector(KernelOp kernel, const Sample &sample, ArrayRef<Operation *> waits)
    : sample(sample), waits(waits) {
  isUnsynchronised = kernel.getConsistency().value_or(Consistency::Relaxed) == Consistency::Relaxed;
  kernel.walk([&](Operation *op) { isUnsynchronised &= !isa<FenceOp>(op) && !isOrdered(op); });
  suits = rehearse(kernel, sample, *this);
}

bool RaceDetector::seeBarrier(Operation *barrier, const State &state) {
  int32_t joined = getThreadsJoined(barrier), threads = sample.getThreads();
  if (joined == 0)
    return false;
  // Runs of other sizes overlap, and could order any two threads through a third.
  if (joined >= threads || !llvm::isPowerOf2_32(joined)) {
    cells.clear();
    return true;
  }
  SmallVector<int64_t, 0> &times = joinedAt[joined];
  times.resize(llvm::divideCeil(threads, joined));
  ++time;
  for (int32_t thread = 0; thread < threads; ++thread)
    if (state.mayRun(thread))
      times[thread / joined] = time;
  return true;
}

bool RaceDetector::isUnordered(const Event &earlier, const Event &later) const {
  bool bothRun = earlier.guess == later.guess || earlier.guess == 0 || later.guess == 0;
  return earlier.op && earlier.thread != later.thread && bothRun &&
         llvm::none_of(joinedAt, [&](const auto &entry) {
           int32_t run = later.thread / entry.first;
           return earlier.thread / entry.first == run && entry.second[run] > earlier.time;
         });
}

void RaceDetector::check(const Event &earlier, const Event &later, uint64_t address) {
  if (isUnordered(earlier, later))
    races.try_emplace(std::pair(earlier.op, later.op),
                      Race{earlier, later, sample, getOffsetOf(address)});
}

void RaceDetector::write(Cell &cell, const Event &event, Lane value, uint64_t address) {
  if (cell.lastRead.op && cell.lastRead.thread == event.thread && event.guess == 0)
    updates.try_emplace(event.op, Race{cell.lastRead, event, sample, getOffsetOf(address), true});
  if (cell.write.op && cell.written == value) {
    cell.isAgreed |= cell.write.thread != event.thread;
    return;
  }
  for (const Event &earlier : {cell.lastRead, cell.firstRead, cell.write, cell.atomic})
    check(earlier, event, address);
  cell.write = event;
  cell.written = value;
  cell.isAgreed = false;
}

bool RaceDetector::seeAccess(Operation *op, const Lanes &addresses, const Lanes *stored,
                             const State &state) {
  auto isRaceable = [](Value root) {
    auto data = root.getDefiningOp<DataOp>();
    return data ? !data.getSpan().getType().getReadOnly()
                : isa_and_present<SharedOp, DynamicSharedOp>(root.getDefiningOp());
  };
  if (isOrdered(op) || (state.guess != 0 && !isUnsynchronised) ||
      !llvm::all_of(getRoots(getAccessedAddress(op)), isRaceable))
    return true;
  bool isInBlock = isWithinBlock(getAccessedAddress(op));
  for (int32_t thread = 0; thread < sample.getThreads(); ++thread) {
    Lane address = addresses.at(thread);
    // The two largest keys are the map's own.
    if (!address.isKnown || !state.mayRun(thread) || static_cast<int64_t>(address.bits) < 0)
      continue;
    Cell &cell = cells[address.bits];
    Event event{{op, thread}, time, state.guess};
    // If any thread takes this branch, it races with a write that no barrier has published.
    if (!state.surelyRuns(thread)) {
      if (isInBlock && isUnsynchronised && !stored && !cell.isAgreed)
        check(cell.write, event, address.bits);
      continue;
    }
    if (stored) {
      write(cell, event, stored->at(thread), address.bits);
      continue;
    }
    if (!cell.isAgreed)
      check(cell.write, event, address.bits);
    if (!isa<LoadOp>(op)) {
      cell.atomic = event;
      continue;
    }
    if (cell.atomic.op && !allowsPeeking(cell.atomic.op))
      check(cell.atomic, event, address.bits);
    if (!cell.firstRead.op || cell.firstRead.time != time)
      cell.firstRead = event;
    cell.lastRead = event;
  }
  return true;
}

} // namespace dcc
