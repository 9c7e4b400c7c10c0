#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/range/Case.h"
#include "passes/analysis/range/Loops.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/Passes.h"
#include "passes/diagnostics/fixes/Fixes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_CHECKTHREADINGPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

/// An integer parameter whose name ends in one of `words`, as `imageWidth` and `n_rows` do.
BlockArgument findExtent(KernelOp kernel, ArrayRef<StringLiteral> words) {
  for (BlockArgument parameter : kernel.getArguments()) {
    StringRef name = kernel.getParameterName(parameter.getArgNumber());
    if (parameter.getType().isInteger() &&
        llvm::any_of(words, [&](StringRef word) { return name.ends_with_insensitive(word); }))
      return parameter;
  }
  return {};
}

struct CheckThreadingPass final : impl::CheckThreadingPassBase<CheckThreadingPass> {
  void runOnOperation() override {
    budget = kRangeBudget;
    getOperation().walk([&](scf::WhileOp loop) {
      if (std::optional<CountedLoop> counted = CountedLoop::match(loop))
        for (Axis axis : kAxes)
          checkStride(*counted, axis);
    });
    for (Operation *access : findAccesses(getOperation()))
      if (checkIndex(access))
        break;
    checkRows();
    markAllAnalysesPreserved();
  }

  /// A loop that all threads share must start at the thread's place among as many as it steps over.
  void checkStride(const CountedLoop &counted, Axis axis) {
    Report report{.rule = 10, .location = counted.loop->getLoc(), .message = ""};
    auto isWrong = [&](Case &current) {
      Polynomial start = current.evaluate(counted.start);
      Polynomial step = current.evaluate(counted.step.amount), block = current.getBlockDim(axis);
      Polynomial blocks = Polynomial::unknown(current.getUnknown(Unknown::GridDim, axis));
      if (counted.step.isSubtracted || block == 1)
        return false;
      if (start == Polynomial::unknown(current.getUnknown(Unknown::ThreadIdx, axis))) {
        report.message = "this loop steps over the whole launch but starts at the thread's place "
                         "in its block, so every block visits the same few elements";
        return step == block * blocks;
      }
      if (start != current.getThreadId(axis) || (step != block && step != blocks))
        return false;
      report.message = "this loop starts at the thread's place in the launch but steps by " +
                       std::string(step == block ? "one block" : "the number of blocks") +
                       ", so threads repeat each other's work";
      report.fix = step == block ? strideByGrid(counted.loop, axis) : std::nullopt;
      return true;
    };
    auto endsApart = [&](Case &current) {
      return current.getOrigins(current.evaluate(counted.bound)).variesWith != 0;
    };
    if (Case::any(getOperation(), budget, isWrong) && !Case::any(getOperation(), budget, endsApart))
      report.emit(getOperation());
  }

  bool checkIndex(Operation *access) {
    auto lacksBlockWidth = [&](Case &current) {
      Polynomial index = current.evaluateIndex(getAccessedAddress(access), getElementBytes(access));
      return llvm::any_of(kAxes, [&](Axis axis) {
        auto launch = [&](Unknown::Kind kind) {
          return Polynomial::unknown(current.getUnknown(kind, axis));
        };
        Polynomial block = launch(Unknown::BlockId), start = index - launch(Unknown::ThreadIdx);
        return current.getBlockDim(axis) != 1 &&
               (start == block || start == block * launch(Unknown::GridDim));
      });
    };
    if (!getSpan(access) || isa<LoadOp>(access) ||
        !Case::any(getOperation(), budget, lacksBlockWidth))
      return false;
    Report{10, access->getLoc(),
           "the index into " + nameMemory(access) +
               " adds the block's number without the block's width, so blocks overlap"}
        .emit(access);
    return true;
  }

  /// A kernel that uses its extents, say as `width * height`, has chosen how to walk its data.
  void checkRows() {
    KernelOp kernel = getOperation();
    BlockArgument width = findExtent(kernel, {"width", "cols", "columns"});
    BlockArgument height = findExtent(kernel, {"height", "rows"});
    SmallVector<ThreadIdOp> indices;
    kernel.walk([&](ThreadIdOp index) { indices.push_back(index); });
    KernelFacts facts = KernelFacts::of(kernel);
    if (!width || !height || indices.size() != 1 || facts.readsAxis[1] || facts.readsAxis[2])
      return;
    bool ignoresExtents = width.use_empty() && height.use_empty();
    bool divides = llvm::any_of(width.getUsers(), [&](Operation *user) {
      return isa<arith::RemSIOp, arith::RemUIOp>(user) && user->getOperand(0) == indices[0];
    });
    if (!ignoresExtents && !divides)
      return;
    auto name = [&](BlockArgument extent) {
      return "'" + kernel.getParameterName(extent.getArgNumber()).str() + "'";
    };
    Report{.rule = 10,
           .location = indices[0].getLoc(),
           .message = "the data has two dimensions, " + name(width) + " and " + name(height) +
                      ", but the kernel numbers its threads along x only",
           .fix = ignoresExtents && !facts.observesBlock ? numberThreadsByRow(indices[0])
                                                         : std::nullopt}
        .emit(kernel);
  }

  int64_t budget = 0;
};

} // namespace
} // namespace dcc
