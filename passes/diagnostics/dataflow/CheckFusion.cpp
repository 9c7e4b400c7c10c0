#include "dialects/dotcompute/Fusion.h"
#include "passes/analysis/range/Loops.h"
#include "passes/diagnostics/Report.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/Elementwise.h"
#include "passes/diagnostics/dataflow/Passes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_CHECKFUSIONPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

/// Spans of different kernels are taken to be one if they have the same name and element type.
using SpanKey = std::pair<StringRef, Type>;

SpanKey getKey(KernelOp kernel, Value span) {
  unsigned number = cast<BlockArgument>(span).getArgNumber();
  return {kernel.getParameterName(number), kernel.getParameterDataType(number)};
}

bool areFused(ArrayRef<Fusion> fusions, KernelOp first, KernelOp second) {
  return llvm::any_of(fusions, [&](const Fusion &fusion) {
    return llvm::is_contained(fusion.kernels, first.getName()) &&
           llvm::is_contained(fusion.kernels, second.getName());
  });
}

void checkKernels(ModuleOp module, ArrayRef<Fusion> fusions) {
  auto isThreadId = [](Value index) {
    auto id = index.getDefiningOp<ThreadIdOp>();
    return id && id.getAxis() == Axis::X;
  };
  SpanUses earlierUses;
  KernelOp earlier;
  for (KernelOp kernel : module.getOps<KernelOp>()) {
    SpanUses uses = getElementwiseUses(kernel, isThreadId).value_or(SpanUses());
    DenseMap<SpanKey, Operation *> written;
    for (auto [span, use] : earlierUses)
      written[getKey(earlier, span)] = use.write;
    auto *shared = llvm::find_if(uses, [&](auto &entry) {
      return entry.second.read && written.lookup(getKey(kernel, entry.first));
    });
    // Instances of one template are alternatives, not steps.
    if (shared != uses.end() && kernel.getLoc() != earlier.getLoc() &&
        !areFused(fusions, earlier, kernel)) {
      Operation *write = written[getKey(kernel, shared->first)];
      Report{11,
             kernel.getLoc(),
             "kernel '" + kernel.getName().str() + "' reads each element of " + nameMemory(write) +
                 " that '" + earlier.getName().str() +
                 "' writes; if they run in turn, one kernel would save a pass over memory",
             {{write->getLoc(), "it is written here"}}}
          .emit(kernel);
    }
    earlier = kernel;
    earlierUses = std::move(uses);
  }
}

std::optional<SpanUses> getUsesByTrip(const CountedLoop &counted) {
  return getElementwiseUses(counted.loop, [&](Value index) { return index == counted.counter; });
}

/// `first` and `second` follow each other, with no effect between them.
void checkLoops(const CountedLoop &first, const CountedLoop &second) {
  if (first.start != second.start || first.bound != second.bound || first.step != second.step ||
      first.predicate != second.predicate)
    return;
  // A result that is used no later than the second loop may be needed by it.
  bool feedsSecond = llvm::any_of(first.loop->getUsers(), [&](Operation *user) {
    return !second.loop->isBeforeInBlock(first.loop->getBlock()->findAncestorOpInBlock(*user));
  });
  std::optional<SpanUses> before = getUsesByTrip(first), after = getUsesByTrip(second);
  if (feedsSecond || !before || !after)
    return;
  for (auto [span, use] : *after)
    if (use.read && before->contains(span))
      return Report{11,
                    second.loop->getLoc(),
                    "this loop goes over the same elements of " + nameMemory(use.read) +
                        " as the one before; one loop would save a pass over memory",
                    {{first.loop->getLoc(), "the other loop is here"}}}
          .emit(second.loop);
}

struct CheckFusionPass final : impl::CheckFusionPassBase<CheckFusionPass> {
  void runOnOperation() override {
    std::vector<Fusion> fusions = Fusion::listIn(getOperation());
    checkKernels(getOperation(), fusions);
    getOperation().walk([&](scf::WhileOp loop) {
      if (auto kernel = loop->getParentOfType<KernelOp>();
          kernel && areFused(fusions, kernel, kernel))
        return;
      Operation *previous = loop->getPrevNode();
      while (previous && previous->getNumRegions() == 0 && isMemoryEffectFree(previous))
        previous = previous->getPrevNode();
      std::optional<CountedLoop> first = previous ? CountedLoop::match(previous) : std::nullopt;
      if (std::optional<CountedLoop> second = CountedLoop::match(loop); first && second)
        checkLoops(*first, *second);
    });
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace dcc
