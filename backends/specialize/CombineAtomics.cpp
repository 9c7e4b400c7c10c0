#include "backends/common/Combine.h"
#include "backends/common/ThreadBuilder.h"
#include "backends/common/Totals.h"
#include "backends/specialize/Legality.h"
#include "backends/specialize/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Variation.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_COMBINEATOMICSPASS
#include "backends/specialize/Passes.h.inc"

namespace {

std::optional<ReduceKind> getReduction(AtomicOp update) {
  using enum ReduceKind;
  for (ReduceKind kind : {Add, Min, Max, UMin, UMax})
    if (getCombination(kind) == getMergeKind(update))
      return kind;
  return std::nullopt;
}

/// Whether `op` is under a test such as `t == 0`, which leaves a warp one lane at most.
bool isElected(Operation *op, const VariationAnalysis &variation) {
  for (; !isa<KernelOp>(op); op = op->getParentOp()) {
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    auto test = branch ? branch.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
    if (test && test.getPredicate() == arith::CmpIPredicate::eq &&
        op->getBlock() == branch.thenBlock() && variation[test.getLhs()].stride != 0)
      return true;
  }
  return false;
}

void reduceInWarp(AtomicOp update, ReduceKind kind) {
  ThreadBuilder b(update);
  update.getValueMutable().set(WarpReduceOp::create(b, kind, update.getValue()));
  Value first = math::CountTrailingZerosOp::create(b, BallotOp::create(b, b.boolean(true)));
  b.when(b.equal(LaneIdOp::create(b), first),
         [&] { update->moveBefore(b.getInsertionBlock()->getTerminator()); });
}

struct CombineAtomicsPass final : impl::CombineAtomicsPassBase<CombineAtomicsPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (!isIndependent(kernel))
      return;
    kernel.walk([&](Block *block) { mergeRuns(*block); });
    if (!mayUseBlock(kernel))
      return;
    VariationAnalysis variation(kernel.getBody(), VariationAnalysis::acrossBlock);
    SmallVector<std::pair<AtomicOp, ReduceKind>> chosen;
    kernel.walk([&](AtomicOp update) {
      if (std::optional<ReduceKind> kind = getReduction(update);
          kind && isTotalling(update, reassociates) && variation[update.getAddress()].isUniform() &&
          !isElected(update, variation))
        chosen.emplace_back(update, *kind);
    });
    for (auto [update, kind] : chosen)
      reduceInWarp(update, kind);
    reduced += chosen.size();
  }

  void mergeRuns(Block &block) {
    AtomicOp last;
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (isMemoryEffectFree(&op))
        continue;
      auto update = dyn_cast<AtomicOp>(op);
      if (update && !isTotalling(update, reassociates))
        update = nullptr;
      if (update && last && update.getAddress() == last.getAddress() &&
          update.getKind() == last.getKind() && update.getType() == last.getType()) {
        ThreadBuilder b(update);
        update.getValueMutable().set(
            combine(b, getMergeKind(update), last.getValue(), update.getValue()));
        last.erase();
        ++merged;
      }
      last = update;
    }
  }
};

} // namespace
} // namespace dcc::specialize
