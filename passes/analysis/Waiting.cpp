#include "passes/analysis/Waiting.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc {

bool mayTouchSameRoot(Operation *lhs, Operation *rhs) {
  return llvm::any_of(getRoots(getAccessedAddress(lhs)), [&](Value lhsRoot) {
    return llvm::any_of(getRoots(getAccessedAddress(rhs)), [&](Value rhsRoot) {
      return lhsRoot == rhsRoot || !isRoot(lhsRoot) || !isRoot(rhsRoot);
    });
  });
}

namespace {

bool seesOtherThreads(Operation *op, Reads reads) {
  auto load = dyn_cast<LoadOp>(op);
  if (!load)
    return isa<AtomicOp, CompareExchangeOp>(op);
  auto isShared = [](Value root) {
    return isa_and_present<DataOp, SharedOp, DynamicSharedOp>(root.getDefiningOp());
  };
  return load.getOrder() ||
         (reads == Reads::All && llvm::all_of(getRoots(load.getAddress()), isShared));
}

/// The values that `value` can be a copy of, through casts and control flow.
SmallVector<Value> getOrigins(Value value) {
  SmallVector<Value> origins;
  SetVector<Value> seen;
  seen.insert(value);
  for (size_t next = 0; next < seen.size(); ++next) {
    SmallVector<Value, 2> sources = getSources(seen[next]);
    if (auto cast = seen[next].getDefiningOp<arith::BitcastOp>())
      sources = {cast.getIn()};
    if (sources.empty())
      origins.push_back(seen[next]);
    seen.insert_range(sources);
  }
  return origins;
}

/// What one loop's exit depends on, through values, branches and plain memory.
class ExitSlice {
public:
  ExitSlice(scf::WhileOp loop, const WrittenSpans &written, Reads kind)
      : loop(loop), written(written), kind(kind) {
    loop.walk([&](Operation *op) {
      if (isa<StoreOp, AtomicOp, CompareExchangeOp>(op))
        writes.push_back(op);
    });
    add(loop.getConditionOp().getCondition());
    for (size_t next = 0; next < values.size(); ++next)
      addInputsOf(values[next]);
  }

  [[nodiscard]] SmallVector<Operation *, 2> getAwaitedReads() const {
    SmallVector<Operation *, 2> reads;
    for (Value value : values)
      if (Operation *op = value.getDefiningOp(); op && seesOtherThreads(op, kind) && isAwaited(op))
        reads.push_back(op);
    return reads;
  }

  [[nodiscard]] SmallVector<Value, 2> getProgress() const {
    return llvm::filter_to_vector<2>(values, [&](Value value) {
      Operation *op = value.getDefiningOp();
      if (!op)
        return value.getParentBlock() == &loop->getRegion(0).front() && isStepped(value);
      if (!isa<LoadOp>(op))
        return isQueueOp(op) || (seesOtherThreads(op, kind) && !isAwaited(op));
      return llvm::any_of(writes, [&](Operation *write) { return mayTouchSameRoot(op, write); });
    });
  }

  [[nodiscard]] SmallVector<Value> getState() const {
    return llvm::filter_to_vector(values, [&](Value value) {
      Operation *op = value.getDefiningOp();
      return value.getType().isIntOrFloat() &&
             (op ? getAccessedAddress(op) && op->getParentOfType<scf::WhileOp>() == loop
                 : value.getParentBlock() == &loop->getRegion(0).front());
    });
  }

private:
  /// Whether the next value of a carried number or pointer is computed from its last.
  [[nodiscard]] bool isStepped(Value carried) const {
    if (!carried.getType().isIntOrFloat() || carried.getType().isInteger(1))
      return isa<PointerType>(carried.getType());
    SetVector<Value> inputs;
    auto addOperands = [&](Value value) {
      if (Operation *op = value.getDefiningOp(); op && isInside(value))
        inputs.insert_range(op->getOperands());
    };
    llvm::for_each(getOrigins(carried), addOperands);
    for (size_t next = 0; next < inputs.size(); ++next) {
      if (isInside(inputs[next]))
        inputs.insert_range(getSources(inputs[next]));
      addOperands(inputs[next]);
    }
    return inputs.contains(carried);
  }

  [[nodiscard]] bool isInside(Value value) const {
    return loop->isAncestor(value.getParentRegion()->getParentOp());
  }

  void add(Value value) {
    if (isInside(value))
      values.insert(value);
  }

  /// Adds what decides whether, or how often, the regions of `op` run.
  void addCondition(Operation *op) {
    if (auto inner = dyn_cast<scf::WhileOp>(op))
      add(inner.getConditionOp().getCondition());
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      add(branch.getCondition());
  }

  void addInputsOf(Value value) {
    for (Value source : getSources(value))
      add(source);
    Operation *op = value.getDefiningOp();
    if (!op)
      return;
    addCondition(op);
    if (op->getNumRegions() != 0 || isRetryTest(op))
      return;
    for (Value operand : op->getOperands())
      add(operand);
    if (isa<LoadOp>(op))
      addWritesSeenBy(op);
  }

  void addWritesSeenBy(Operation *load) {
    for (Operation *write : writes) {
      if (!mayTouchSameRoot(load, write))
        continue;
      for (Value operand : write->getOperands())
        add(operand);
      for (Operation *op = write->getParentOp(); op != loop; op = op->getParentOp())
        addCondition(op);
    }
  }

  /// A compare-exchange that replaces what this loop last read there fails only if another has
  /// succeeded.
  [[nodiscard]] bool isRetry(Operation *op) const {
    auto exchange = dyn_cast_if_present<CompareExchangeOp>(op);
    if (!exchange || exchange.getExpected() == exchange.getDesired())
      return false;
    auto seen = llvm::filter_to_vector(getOrigins(exchange.getExpected()),
                                       [&](Value origin) { return isInside(origin); });
    return !seen.empty() && llvm::all_of(seen, [&](Value origin) {
      Operation *read = origin.getDefiningOp();
      return isa_and_present<LoadOp, CompareExchangeOp>(read) && mayTouchSameRoot(read, op);
    });
  }

  /// Whether `op` asks if such a compare-exchange succeeded.
  [[nodiscard]] bool isRetryTest(Operation *op) const {
    if (!isa<arith::CmpIOp, arith::CmpFOp>(op))
      return false;
    return llvm::any_of(std::array{0, 1}, [&](int side) {
      SmallVector<Value> result = getOrigins(op->getOperand(side));
      return result.size() == 1 && isRetry(result[0].getDefiningOp()) &&
             getOrigins(op->getOperand(1 - side)) ==
                 getOrigins(result[0].getDefiningOp()->getOperand(1));
    });
  }

  /// A counter that only moves one way in this loop gives each trip a new number. If it counts
  /// up and is only compared with zero, it is a lock.
  [[nodiscard]] bool takesTicket(Operation *op) const {
    auto update = dyn_cast<AtomicOp>(op);
    if (!update || (update.getKind() != AtomicKind::Add && update.getKind() != AtomicKind::Sub) ||
        matchPattern(update.getValue(), m_Zero()) ||
        matchPattern(update.getValue(), m_AnyZeroFloat()))
      return false;
    bool isLock = update.getKind() == AtomicKind::Add && matchPattern(update.getValue(), m_One()) &&
                  llvm::all_of(op->getUsers(), [](Operation *user) {
                    return isa<arith::CmpIOp>(user) && matchPattern(user->getOperand(1), m_Zero());
                  });
    return !isLock && llvm::none_of(writes, [&](Operation *write) {
      return write != op && mayTouchSameRoot(op, write);
    });
  }

  /// Whether the exit depends on a variable that every trip steps.
  [[nodiscard]] bool isCounted() const {
    return llvm::any_of(values, [&](Value value) {
      Operation *step = value.getDefiningOp();
      return isa_and_present<arith::AddIOp, arith::SubIOp>(step) && step->getParentOp() == loop &&
             !isInside(step->getOperand(1)) &&
             llvm::is_contained(getOrigins(step->getOperand(0)), value) &&
             llvm::any_of(step->getUsers(), llvm::IsaPred<scf::YieldOp, scf::ConditionOp>);
    });
  }

  [[nodiscard]] bool isAwaited(Operation *read) const {
    // A span that the kernel does not write changes only if it overlaps one that it does.
    if (isa<LoadOp>(read))
      return !written.excludes(getAccessedAddress(read)) || !isCounted();
    return !isRetry(read) && !takesTicket(read);
  }

  scf::WhileOp loop;
  const WrittenSpans &written;
  Reads kind;
  SmallVector<Operation *> writes;
  SetVector<Value> values;
};

} // namespace

SmallVector<Value> findExitState(KernelOp kernel, Operation *loop) {
  WrittenSpans written(kernel);
  return ExitSlice(cast<scf::WhileOp>(loop), written, Reads::All).getState();
}

SmallVector<WaitingLoop> findWaitingLoops(KernelOp kernel, Reads kind) {
  // A thread of a step is suspended where it would wait.
  if (kernel.isRingStep())
    return {};
  SmallVector<Operation *> candidates;
  kernel.walk([&](Operation *op) {
    auto isAwaitable = [&](Operation *read) {
      return seesOtherThreads(read, kind) && !read->use_empty();
    };
    if (isa<scf::WhileOp>(op) && anyOp(op, isAwaitable))
      candidates.push_back(op);
  });
  if (candidates.empty())
    return {};
  WrittenSpans written(kernel);
  SmallVector<WaitingLoop> found;
  for (Operation *loop : candidates) {
    ExitSlice slice(cast<scf::WhileOp>(loop), written, kind);
    if (auto reads = slice.getAwaitedReads(); !reads.empty())
      found.push_back({loop, std::move(reads), slice.getProgress()});
  }
  return found;
}

} // namespace dcc
