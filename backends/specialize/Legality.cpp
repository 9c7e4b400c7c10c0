#include "backends/specialize/Legality.h"
#include "backends/common/Atomics.h"
#include "backends/common/Totals.h"
#include "backends/specialize/Jam.h"
#include "backends/specialize/Version.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc::specialize {

bool isIndependent(KernelOp kernel) {
  auto binds = [](Operation *op) {
    std::optional<Scope> scope = getAtomicScope(op);
    return scope && (isa<LoadOp, StoreOp>(op) ||
                     (scope != Scope::Grid && !isWithinBlock(getAccessedAddress(op))));
  };
  return !kernel.getRingAttr() && KernelFacts::of(kernel).widestBarrier == Scope::Block &&
         !ordersAccesses(kernel) && !anyOp(kernel, binds) && findWaitingLoops(kernel).empty();
}

bool mayMergeThreads(KernelOp kernel) { return !KernelFacts::of(kernel).observesBlock; }

bool mayMergeBlocks(KernelOp kernel, Axis axis) {
  Copies copies(kernel.getBody(), axis);
  VariationAnalysis threads(kernel.getBody(), VariationAnalysis::acrossBlock);
  return !anyOp(kernel, [&](Operation *op) {
    // A thread that has returned from one block's work would wait at a barrier of the next.
    if (isBarrier(op))
      for (Operation *outer = op->getParentOp(); outer != kernel; outer = outer->getParentOp())
        if (threads.diverges(outer) || copies.partAt(outer))
          return true;
    return isa<DynamicSharedOp, NamedBarrierOp>(op) ||
           (isa<SharedOp>(op) && op->getParentOp() != kernel);
  });
}

bool mayUseBlock(KernelOp kernel) {
  std::optional<Version> version = Version::of(kernel);
  return version ? version->merged != Version::Merged::Nothing : !mayRunUngrouped(kernel);
}

} // namespace dcc::specialize
