#include "backends/specialize/Passes.h"
#include "backends/specialize/Planner.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "runtime/abi/cuda_abi.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_PLANVERSIONSPASS
#define GEN_PASS_DEF_MERGEVERSIONSPASS
#include "backends/specialize/Passes.h.inc"

namespace {

constexpr StringLiteral kModuleName = "dcc.versions";

bool deservesVersions(KernelOp kernel) {
  // The runtime lets read-only spans overlap.
  WrittenSpans written(kernel);
  auto castsAwayConst = [&](DataOp data) {
    return data.getSpan().getType().getReadOnly() && !written.excludes(data);
  };
  return !anyOp<DataOp>(kernel, castsAwayConst) &&
         llvm::any_of(kernel.getArgumentTypes(), llvm::IsaPred<SpanType>);
}

struct PlanVersionsPass final : impl::PlanVersionsPassBase<PlanVersionsPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp outer = getOperation();
    auto b = OpBuilder::atBlockEnd(outer.getBody());
    b.setInsertionPointToEnd(ModuleOp::create(b, outer.getLoc(), kModuleName).getBody());
    for (KernelOp kernel : outer.getOps<KernelOp>()) {
      Version::removeFrom(kernel);
      if (!deservesVersions(kernel))
        continue;
      for (auto [index, version] : llvm::enumerate(planVersions(kernel, reassociates))) {
        auto copy = cast<KernelOp>(b.clone(*kernel));
        copy.setSymName((kernel.getName() + abi::kCudaVersionSuffix + Twine(index)).str());
        version.setOn(copy);
        ++planned;
      }
    }
  }
};

struct MergeVersionsPass final : impl::MergeVersionsPassBase<MergeVersionsPass> {
  void runOnOperation() override {
    for (ModuleOp inner : llvm::make_early_inc_range(getOperation().getOps<ModuleOp>())) {
      if (inner.getName() != kModuleName)
        continue;
      for (KernelOp version : llvm::make_early_inc_range(inner.getOps<KernelOp>()))
        version->moveBefore(inner);
      inner.erase();
    }
  }
};

} // namespace
} // namespace dcc::specialize
