#include "backends/specialize/Assumptions.h"
#include "backends/specialize/Jam.h"
#include "backends/specialize/Legality.h"
#include "backends/specialize/Loops.h"
#include "backends/specialize/Passes.h"
#include "backends/specialize/Planner.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "passes/transforms/ThreadIds.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_COARSENPASS
#define GEN_PASS_DEF_MERGEROWSPASS
#include "backends/specialize/Passes.h.inc"

namespace {

using Merged = Version::Merged;
using Predicate = arith::CmpIPredicate;
using Indices = std::array<Value, 3>;

constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw | arith::IntegerOverflowFlags::nuw;

Value countThreads(ThreadBuilder &b, Axis axis) {
  Value blocks = GridDimOp::create(b, axis);
  return b.mul(blocks, Value(BlockDimOp::create(b, axis)));
}

/// `IndexOp` is the index of what is merged: of a thread, or of a block.
template <class IndexOp>
class Coarsener {
public:
  Coarsener(KernelOp kernel, const Coarsening &plan)
      : kernel(kernel), plan(plan), b(kernel.front().getTerminator()) {
    b.setLoc(kernel.getLoc());
    Block &entry = kernel.front();
    body.getOperations().splice(body.end(), entry.getOperations(), entry.begin(),
                                entry.getTerminator()->getIterator());
  }

  /// `getExtent` gives the number of threads or blocks along an axis, before merging.
  void run(function_ref<Value(ThreadBuilder &, Axis)> getExtent) {
    for (auto [index, axis] : llvm::enumerate(kAxes))
      extents[index] = getExtent(b, axis);
    for (size_t axis : {2, 1, 0})
      enterAxis(axis);
    if (plan.getCopies() == 1)
      addBody({indices[0][0], indices[1][0], indices[2][0]});
    else
      addBothWays();
    hoistArrays();
  }

private:
  static constexpr bool kMergesBlocks = std::is_same_v<IndexOp, BlockIdOp>;

  int32_t getSpacing(size_t axis) const { return axis == 0 ? plan.spacing : 1; }

  /// A launch is short enough of the largest integer that no copy's index wraps.
  Value advance(Value index, Value steps, int32_t size) {
    Value distance = b.createOrFold<arith::MulIOp>(steps, b.i32(size), kNoWrap);
    return b.createOrFold<arith::AddIOp>(distance, index, kNoWrap);
  }

  void enterIf(Value condition) {
    b.setInsertionPointToStart(scf::IfOp::create(b, condition).thenBlock());
  }

  void enterAxis(size_t axis) {
    int32_t spacing = getSpacing(axis), tile = plan.factors[axis] * spacing;
    Value count = b.mul(b.apply<arith::DivUIOp>(b.add(extents[axis], tile - 1), tile), spacing);
    Value place = IndexOp::create(b, kAxes[axis]);
    if (plan.keepsRows && axis == 1) {
      enterIf(b.equal(b.apply<arith::RemUIOp>(place, tile), 0));
      place = b.apply<arith::DivUIOp>(place, tile);
    } else if (plan.strides) {
      place = enterLoop(b, place, count, countThreads(b, kAxes[axis]));
    } else if (!plan.keepsRows) {
      enterIf(b.compare(Predicate::ult, place, count));
    }
    Value lane = b.apply<arith::RemUIOp>(place, spacing);
    Value first = advance(lane, b.apply<arith::DivUIOp>(place, spacing), tile);
    for (int32_t copy : llvm::seq(plan.factors[axis]))
      indices[axis].push_back(advance(first, b.i32(copy), spacing));
  }

  Value isInside(Value x, Value y) {
    Value inRow = plan.factors[0] == 1 ? b.boolean(true) : b.compare(Predicate::ult, x, extents[0]);
    return b.bitAnd(inRow, b.compare(Predicate::ult, y, extents[1]));
  }

  /// An index that is null stays.
  void addBody(const Indices &given) {
    IRMapping mapping;
    SmallVector<IndexOp> reads;
    for (auto [ordinal, op] : llvm::enumerate(body)) {
      Operation *copy = b.clone(op, mapping);
      if (isa<SharedOp>(copy))
        copy->setAttr(kOrdinalAttr, b.getIndexAttr(static_cast<int64_t>(ordinal)));
      copy->walk([&](IndexOp index) { reads.push_back(index); });
    }
    for (IndexOp index : reads)
      if (Value value = given[static_cast<size_t>(index.getAxis())])
        index.replaceAllUsesWith(value);
  }

  void addBothWays() {
    Value isWhole = isInside(indices[0].back(), indices[1].back());
    auto choice = scf::IfOp::create(b, isWhole, /*withElseRegion=*/true);
    b.setInsertionPointToStart(choice.thenBlock());
    addBody({});
    Region &together = choice.getThenRegion();
    if (!kMergesBlocks) {
      Assumptions assumptions(together);
      b.setInsertionPoint(choice);
      choice.getConditionMutable().set(b.bitAnd(assumptions.buildTest(b, indices), isWhole));
    }
    for (auto [axis, along] : llvm::zip_equal(kAxes, indices))
      jam(together, axis, along);
    b.setInsertionPointToStart(choice.elseBlock());
    addInTurn();
  }

  void addInTurn() {
    Value copy = enterLoop(b, b.i32(0), b.i32(plan.getCopies()), b.i32(1));
    Value x = advance(indices[0][0], b.apply<arith::RemUIOp>(copy, plan.factors[0]), plan.spacing);
    Value y = advance(indices[1][0], b.apply<arith::DivUIOp>(copy, plan.factors[0]), 1);
    enterIf(isInside(x, y));
    addBody({x, y, indices[2][0]});
    // The next block's work overwrites the arrays.
    if (!body.template getOps<SharedOp>().empty())
      BarrierOp::create(b, ScopeAttr::get(b.getContext(), Scope::Block));
  }

  /// The two ways never both run in a block, so they use the same memory.
  void hoistArrays() {
    SmallVector<SharedOp> arrays;
    kernel.walk([&](SharedOp array) { arrays.push_back(array); });
    DenseMap<Attribute, SharedOp> firsts;
    Region *together = arrays.empty() ? nullptr : arrays.front()->getParentRegion();
    for (SharedOp array : arrays) {
      SharedOp first = firsts.try_emplace(array->removeAttr(kOrdinalAttr), array).first->second;
      if (array->getParentRegion() == together) {
        array->moveBefore(&kernel.front().front());
        continue;
      }
      array.replaceAllUsesWith(first.getResult());
      array.erase();
    }
  }

  /// Tells which of the kernel's arrays a copy is of.
  static constexpr StringLiteral kOrdinalAttr = "ordinal";

  KernelOp kernel;
  Coarsening plan;
  ThreadBuilder b;
  Block body;
  Indices extents;
  CopyIndices indices;
};

struct CoarsenPass final : impl::CoarsenPassBase<CoarsenPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    std::optional<Version> version = Version::of(kernel);
    Coarsening plan = {{static_cast<int32_t>(x), static_cast<int32_t>(y), 1},
                       interleaves ? kWarpSize : 1,
                       strides};
    if (version)
      plan = version->coarsening;
    if (llvm::any_of(plan.factors, [](int32_t n) { return n < 1 || n > kMaxFactor; }) ||
        plan.factors[2] != 1 || (plan.spacing != 1 && plan.spacing != kWarpSize)) {
      emitError(kernel.getLoc()) << "a kernel is coarsened by 1 to " << kMaxFactor
                                 << " along x and y";
      return signalPassFailure();
    }
    if (!isIndependent(kernel))
      return;
    recognizeThreadIds(kernel);
    if (plan.factors[0] == 1)
      plan.spacing = 1;
    Merged merged = mayMergeThreads(kernel) ? Merged::Threads : Merged::Blocks;
    if (merged == Merged::Threads)
      mergeThreads(plan, version.has_value());
    else
      mergeBlocks(plan);
    ++coarsened;
    if (!version)
      return;
    version->coarsening = plan;
    version->merged = merged;
    version->setOn(kernel);
  }

  void mergeThreads(const Coarsening &plan, bool takesExtents) {
    KernelOp kernel = getOperation();
    Coarsener<ThreadIdOp>(kernel, plan).run([&](ThreadBuilder &b, Axis axis) {
      return takesExtents ? kernel.appendParameter("threads." + stringifyAxis(axis), b.getI32Type())
                          : countThreads(b, axis);
    });
  }

  /// Leaves in `plan` what was possible.
  void mergeBlocks(Coarsening &plan) {
    KernelOp kernel = getOperation();
    plan = {plan.factors};
    for (auto [axis, factor] : llvm::zip_equal(kAxes, plan.factors))
      if (factor > 1 && !mayMergeBlocks(kernel, axis))
        factor = 1;
    if (plan.getCopies() == 1)
      return;
    expandThreadIds(kernel);
    Coarsener<BlockIdOp>(kernel, plan).run([](ThreadBuilder &b, Axis axis) -> Value {
      return GridDimOp::create(b, axis);
    });
  }
};

struct MergeRowsPass final : impl::MergeRowsPassBase<MergeRowsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    int32_t rows = planRows(kernel);
    if (rows == 1)
      return;
    recognizeThreadIds(kernel);
    Coarsener<ThreadIdOp>(kernel, {.factors = {1, rows, 1}, .keepsRows = true}).run(countThreads);
    ++merged;
  }
};

} // namespace
} // namespace dcc::specialize
