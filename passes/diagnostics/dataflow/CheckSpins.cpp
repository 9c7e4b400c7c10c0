#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Variation.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/Passes.h"
#include "passes/diagnostics/fixes/Fixes.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_CHECKSPINSPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

template <class Access>
bool isPlain(Operation *op) {
  auto access = dyn_cast<Access>(op);
  Value root = access && !access.getOrder() ? getUniqueRoot(access.getAddress()) : Value();
  return root && isa<DataOp, SharedOp, DynamicSharedOp>(root.getDefiningOp());
}

/// The values that branches in the loop choose between for `value`.
SmallVector<Value> getChoices(Value value) {
  SmallVector<Value> choices;
  SetVector<Value> seen;
  seen.insert(value);
  for (size_t next = 0; next < seen.size(); ++next) {
    Value choice = seen[next];
    auto argument = dyn_cast<BlockArgument>(choice);
    bool isCarried = argument && argument.getParentRegion()->getRegionNumber() == 0;
    if (SmallVector<Value, 2> sources = getSources(choice); !sources.empty() && !isCarried)
      seen.insert_range(sources);
    else
      choices.push_back(choice);
  }
  return choices;
}

/// Whether the loop ends at once, or goes through states, as `while (state != 3) switch (state)`.
bool endsByItself(scf::WhileOp loop) {
  if (llvm::all_of(getChoices(loop.getConditionOp().getCondition()),
                   [](Value choice) { return matchPattern(choice, m_Zero()); }))
    return true;
  return llvm::any_of(loop.getYieldOp().getOperands(), [](Value next) {
    auto isState = [](Value choice) { return matchPattern(choice, m_Constant()); };
    return next.getType().isInteger() && !next.getType().isInteger(1) &&
           llvm::any_of(getChoices(next), isState);
  });
}

Operation *findWrite(KernelOp kernel, Operation *read, function_ref<bool(Operation *)> matches) {
  for (Operation *access : findAccesses(kernel))
    if (matches(access) && mayTouchSameRoot(access, read))
      return access;
  return nullptr;
}

void reportPlainSpin(KernelOp kernel, const WaitingLoop &wait) {
  Operation *read = wait.reads.front();
  Operation *write = findWrite(kernel, read, [](Operation *op) { return !isa<LoadOp>(op); });
  Report{103,
         wait.loop->getLoc(),
         "this loop waits for another thread to change " + nameMemory(read) +
             ", but under relaxed consistency it may be removed, or never end",
         {write ? Report::Note{write->getLoc(), "it waits for this write"}
                : Report::Note{read->getLoc(), "this read may be done only once"}},
         orderAccesses(kernel)}
      .emit(kernel);
}

/// An atomic wait does end, but orders nothing: the data that it waits for may arrive later.
void checkReadAfter(KernelOp kernel, const WaitingLoop &wait) {
  VariationAnalysis variation(kernel.getBody(), VariationAnalysis::acrossBlock);
  bool hasBegun = false;
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    hasBegun |= op == wait.loop;
    if (hasBegun && (isa<FenceOp>(op) || isBarrier(op)))
      return WalkResult::interrupt();
    Operation *later = wait.loop->getBlock()->findAncestorOpInBlock(*op);
    if (!hasBegun || !later || later == wait.loop || !isPlain<LoadOp>(op) ||
        !findWrite(kernel, op, [&](Operation *write) {
          // A thread may read back an element of its own.
          return isPlain<StoreOp>(write) &&
                 (variation[getAccessedAddress(op)].isUniform() || !isSameAddress(write, op));
        }))
      return WalkResult::advance();
    Report{103,
           wait.loop->getLoc(),
           "this loop waits for another thread, but under relaxed consistency what that thread "
           "wrote before may not be seen after it",
           {{op->getLoc(), nameMemory(op) + " is read here, with no fence between"}},
           orderAccesses(kernel)}
        .emit(kernel);
    return WalkResult::interrupt();
  });
}

struct CheckSpinsPass final : impl::CheckSpinsPassBase<CheckSpinsPass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    KernelOp kernel = getOperation();
    if (kernel.getConsistency().value_or(Consistency::Relaxed) != Consistency::Relaxed)
      return;
    for (const WaitingLoop &wait : findWaitingLoops(kernel, Reads::All)) {
      if (!wait.progress.empty() || anyOp(wait.loop, isBarrier) ||
          endsByItself(cast<scf::WhileOp>(wait.loop)))
        continue;
      if (llvm::all_of(wait.reads, isPlain<LoadOp>))
        reportPlainSpin(kernel, wait);
      else
        checkReadAfter(kernel, wait);
    }
  }
};

} // namespace
} // namespace dcc
