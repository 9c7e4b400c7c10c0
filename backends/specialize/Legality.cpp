#include "backends/specialize/Legality.h"
#include "backends/common/Atomics.h"
#include "backends/common/Totals.h"
#include "backends/specialize/Jam.h"
#include "backends/specialize/Version.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Waiting.h"

using namespace mlir;

namespace dcc::specialize {

static bool allOps(KernelOp kernel, function_ref<bool(Operation *)> holds) {
  return !kernel
              .walk([&](Operation *op) {
                return holds(op) ? WalkResult::advance() : WalkResult::interrupt();
              })
              .wasInterrupted();
}

bool isIndependent(KernelOp kernel) {
  auto isLoose = [](Operation *op) {
    std::optional<Scope> scope = getAtomicScope(op);
    return !scope || (!isa<LoadOp, StoreOp>(op) &&
                      (scope == Scope::Grid || isWithinBlock(getAccessedAddress(op))));
  };
  return !kernel.getRingAttr() && KernelFacts::of(kernel).widestBarrier == Scope::Block &&
         !ordersAccesses(kernel) && allOps(kernel, isLoose) && findWaitingLoops(kernel).empty();
}

bool mayMergeThreads(KernelOp kernel) { return !KernelFacts::of(kernel).observesBlock; }

bool mayMergeBlocks(KernelOp kernel, Axis axis) {
  Copies copies(kernel.getBody(), axis);
  VariationAnalysis threads(kernel.getBody(), VariationAnalysis::acrossBlock);
  return allOps(kernel, [&](Operation *op) {
    if (isa<DynamicSharedOp, NamedBarrierOp>(op))
      return false;
    if (isa<SharedOp>(op))
      return op->getParentOp() == kernel;
    if (!isBarrier(op))
      return true;
    // A thread that has returned from one block's work would wait at a barrier of the next.
    for (Operation *outer = op->getParentOp(); outer != kernel; outer = outer->getParentOp())
      if (threads.diverges(outer) || copies.partAt(outer))
        return false;
    return true;
  });
}

bool mayUseBlock(KernelOp kernel) {
  std::optional<Version> version = Version::of(kernel);
  return version ? version->merged != Version::Merged::Nothing : !mayRunUngrouped(kernel);
}

} // namespace dcc::specialize
