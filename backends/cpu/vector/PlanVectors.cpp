#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "backends/cpu/vector/AccessKind.h"
#include "backends/cpu/vector/Remarks.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Speculation.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"
#include "passes/hints/Passes.h"
#include "runtime/abi/cpu_abi.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_PLANVECTORSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// Estimated cycles for one thread, as scalar code and as one lane of a vector.
struct Cost {
  double scalar = 0;
  double lane = 0;
};

class CostModel {
public:
  CostModel(const VariationAnalysis &variation, unsigned width)
      : variation(variation), width(width) {}

  Cost of(Operation *op) const {
    constexpr double kTrips = 8;
    // Lanes wait for the slowest, which takes about twice the mean.
    constexpr double kDivergencePenalty = 2;
    if (op->getNumRegions() == 0)
      return ofLeaf(op);
    Cost total;
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps()) {
        Cost cost = of(&inner);
        total = {total.scalar + cost.scalar, total.lane + cost.lane};
      }
    if (!isa<scf::WhileOp>(op))
      return total;
    return {total.scalar * kTrips,
            total.lane * kTrips * (variation.diverges(op) ? kDivergencePenalty : 1)};
  }

private:
  Cost ofLeaf(Operation *op) const {
    constexpr double kLaneLoop = 4;
    constexpr double kMath = 10;
    if (std::optional<PlainAccess> access = getFencedAccess(op))
      return ofAccess(*access);
    if (Value address = getAtomicAddress(op))
      return {1, variation[address].isUniform() ? kLaneLoop / width : kLaneLoop};
    if (std::optional<PlainAccess> access = PlainAccess::of(op))
      return ofAccess(*access);
    if (op->getNumResults() == 0 || op->getNumOperands() == 0 || isa<OffsetOp, DataOp, SizeOp>(op))
      return {};
    double cycles = op->getName().getDialectNamespace() == "math" ? kMath : 1;
    return {cycles / 2, cycles / width};
  }

  Cost ofAccess(PlainAccess access) const {
    constexpr double kGather = 1.3;
    constexpr double kScatter = 2;
    constexpr double kCacheMiss = 8;
    // Local arrays are interleaved, so their gathers stay within a few cache lines.
    if (AddressForm::of(access.address).base.getDefiningOp<LocalOp>())
      return {1, 1.0 / width};
    AccessKind kind = classifyAccess(variation[access.address], access.getSize());
    if (kind == AccessKind::Gathered)
      return {1, access.isStore ? kScatter : kGather};
    // In a loop, a thread on its own takes one element from each line that its neighbours share.
    bool walks = kind == AccessKind::Contiguous &&
                 access.address.getParentRegion()->getParentOfType<scf::WhileOp>();
    return {walks ? kCacheMiss : 1, 1.0 / width};
  }

  const VariationAnalysis &variation;
  unsigned width;
};

/// A loop in which threads wait for each other or contend, and so would keep most lanes idle.
Operation *findContendedLoop(KernelOp kernel, const VariationAnalysis &variation) {
  if (SmallVector<WaitingLoop> waiting = findWaitingLoops(kernel); !waiting.empty())
    return waiting.front().loop;
  Operation *found = nullptr;
  kernel.walk([&](Operation *op) {
    auto atomic = dyn_cast<AtomicOp>(op);
    if (!isa<AtomicOp, CompareExchangeOp>(op) || op->use_empty() ||
        (atomic && atomic.getKind() == AtomicKind::Add))
      return;
    if (auto loop = op->getParentOfType<scf::WhileOp>(); loop && variation.diverges(loop))
      found = loop;
  });
  return found;
}

/// The vector registers that the busiest loop keeps live, for each vector of lanes.
unsigned countLiveRegisters(KernelOp kernel, const VariationAnalysis &variation) {
  unsigned most = 0;
  kernel.walk([&](scf::WhileOp loop) {
    SetVector<Value> live(llvm::from_range, loop.getBeforeArguments());
    getUsedValuesDefinedAbove(loop->getRegions(), live);
    unsigned registers = 0;
    for (Value value : live)
      if (!variation[value].isAffine() && !isa<PointerType>(value.getType()))
        registers += llvm::divideCeil(sizeOf(value.getType()), sizeof(float));
    most = std::max(most, registers);
  });
  return most;
}

/// Whether the threads move only bytes and half-words, so that a register holds more lanes. The
/// mask of a loop that they leave apart would not fit one.
bool isNarrow(KernelOp kernel, const VariationAnalysis &variation) {
  auto movesLanes = [&](Operation *op) {
    Value address = getAccessedAddress(op);
    return address && !variation[address].isUniform();
  };
  auto needsWords = [&](Operation *op) {
    if (isa<scf::WhileOp>(op))
      return variation.diverges(op);
    // Lanes are divided as doubles.
    if (isUnsafeDivision(op))
      return !variation[op->getOperand(1)].isUniform();
    return isWarpOp(op) || (movesLanes(op) && sizeOf(getAccessedType(op)) > 2);
  };
  return anyOp(kernel, movesLanes) && !anyOp(kernel, needsWords);
}

struct Plan {
  unsigned lanes;
  /// Why the kernel is scalar, and where the cause is.
  std::string reason = {};
  Operation *cause = nullptr;
};

struct PlanVectorsPass final : impl::PlanVectorsPassBase<PlanVectorsPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (failed(checkOptions()))
      return signalPassFailure();
    VariationAnalysis variation(kernel.getBody(), VariationAnalysis::alongRow);
    bool narrow = isNarrow(kernel, variation);
    Plan plan = choose(variation, narrow);
    unsigned width = std::min(plan.lanes, getNativeWidth() * (narrow ? 2 : 1));
    unsigned parts = plan.lanes / width;
    kernel->setAttr(kVectorsAttr, DenseI32ArrayAttr::get(&getContext(), {static_cast<int>(width),
                                                                         static_cast<int>(parts)}));
    if (!remarks)
      return;
    if (plan.lanes == 1)
      remark(plan.cause, "kernel '" + kernel.getName() + "' stays scalar: " + plan.reason);
    else
      remark(kernel, "kernel '" + kernel.getName() + "' is vectorised: up to " + Twine(plan.lanes) +
                         " threads at once, in vectors of " + Twine(width));
    if (plan.lanes > 1 || plan.cause == kernel)
      remarkOnAccesses(kernel, variation, plan.lanes > 1);
  }

  LogicalResult checkOptions() {
    Location loc = getOperation().getLoc();
    if (!llvm::is_contained({128U, 256U, 512U}, vectorBits.getValue()))
      return emitError(loc,
                       "the processor is unknown, or its vectors are not 128, 256 or 512 bits");
    if (lanes != 0 && (!llvm::isPowerOf2_32(lanes) || lanes > abi::kThreadGrain))
      return emitError(loc) << "the vector width is a power of two up to " << abi::kThreadGrain
                            << ", not " << lanes.getValue();
    return success();
  }

  unsigned getNativeWidth() const { return vectorBits / 32; }

  Plan choose(const VariationAnalysis &variation, bool narrow) {
    KernelOp kernel = getOperation();
    if (kernel.hasOneThread())
      return {1, "a sequential ring kernel has one thread", kernel};
    if (KernelFacts::of(kernel).usesWarps)
      return {kWarpSize};
    if (Operation *loop = findContendedLoop(kernel, variation))
      return {1, "this loop depends on an atomic, so its threads may wait for each other", loop};
    if (lanes != 0)
      return {lanes, "-O0 or --vector-width=1 asks for that", kernel};
    if (int64_t tuned = std::min<int64_t>(kernel.getCountHint("vector_width"), abi::kThreadGrain))
      return {llvm::bit_floor(static_cast<unsigned>(tuned)), "tuning found that faster", kernel};
    Cost cost = CostModel(variation, getNativeWidth()).of(kernel);
    if (cost.lane > cost.scalar && !asksFor(kernel, "vectorize"))
      return {1, "its gathers, scatters and atomics would cost more than vectors save", kernel};
    return {getNativeWidth() * chooseParts(variation, narrow)};
  }

  /// More vectors in flight hide the latency of a chain of dependent instructions.
  unsigned chooseParts(const VariationAnalysis &variation, bool narrow) {
    constexpr unsigned kLongKernel = 1500;
    constexpr unsigned kTemporaries = 2;
    if (KernelFacts::of(getOperation()).ops > kLongKernel)
      return 1;
    unsigned live = countLiveRegisters(getOperation(), variation);
    unsigned registers = vectorBits == 512 ? 32 : 16;
    if ((live != 0 || narrow) && 4 * (live + kTemporaries) <= registers)
      return 4;
    return 2 * live <= registers ? 2 : 1;
  }
};

} // namespace
} // namespace dcc::cpu
