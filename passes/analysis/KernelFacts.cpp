#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Variation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc {

template <class Allocation>
static void addAllocation(int64_t &total, Allocation op) {
  uint64_t end = llvm::SaturatingAdd(llvm::alignTo(total, op.getAlignment()), op.getSize());
  total = static_cast<int64_t>(std::min<uint64_t>(end, INT64_MAX));
}

KernelFacts KernelFacts::of(KernelOp kernel) {
  KernelFacts facts;
  kernel.walk([&](Operation *op) {
    ++facts.ops;
    TypeSwitch<Operation *>(op)
        .Case<ThreadIdOp, ThreadIdxOp, BlockIdOp>(
            [&](auto index) { facts.readsAxis[static_cast<size_t>(index.getAxis())] = true; })
        .Case<LaneIdOp, ShuffleOp, BallotOp, WarpReduceOp>([&](auto) { facts.usesWarps = true; })
        .Case([&](PrintOp) { facts.prints = true; })
        .Case([&](BarrierOp barrier) {
          facts.widestBarrier =
              std::max(facts.widestBarrier, barrier.getScope().value_or(Scope::Block));
        })
        .Case([&](DynamicSharedOp) { facts.usesDynamicShared = true; })
        .Case([&](SharedOp shared) { addAllocation(facts.sharedBytes, shared); })
        .Case([&](LocalOp local) { addAllocation(facts.localBytes, local); });
    facts.needsBlock |= isa<ThreadIdxOp, BlockIdOp, SharedOp, DynamicSharedOp>(op) || isBarrier(op);
    facts.observesBlock |= isa<BlockDimOp, GridDimOp>(op);
  });
  facts.needsBlock |= facts.usesWarps;
  facts.observesBlock |= facts.needsBlock;
  return facts;
}

Operation *findSkippableBarrier(KernelOp kernel) {
  VariationAnalysis variation(kernel.getBody(), VariationAnalysis::acrossBlock);
  Operation *found = nullptr;
  kernel.walk([&](Operation *op) {
    if (!isBarrier(op))
      return;
    auto barrier = dyn_cast<BarrierOp>(op);
    bool spansBlocks = barrier && barrier.getScope() >= Scope::Grid;
    for (Operation *outer = op->getParentOp(); outer != kernel; outer = outer->getParentOp())
      if (spansBlocks || variation.diverges(outer))
        found = op;
  });
  return found;
}

std::array<int32_t, 3> getLikelyBlock(KernelOp kernel) {
  if (std::optional<ArrayRef<int32_t>> declared = kernel.getBlockSize())
    return {(*declared)[0], (*declared)[1], (*declared)[2]};
  KernelFacts facts = KernelFacts::of(kernel);
  if (facts.readsAxis[2])
    return {8, 8, 4};
  if (facts.readsAxis[1])
    return {16, 16, 1};
  return {256, 1, 1};
}

} // namespace dcc
