#include "backends/common/ThreadBuilder.h"
#include "backends/specialize/Passes.h"
#include "backends/specialize/Version.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_ASSUMELAUNCHPASS
#include "backends/specialize/Passes.h.inc"

namespace {

struct AssumeLaunchPass final : impl::AssumeLaunchPassBase<AssumeLaunchPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    std::optional<Version> version = Version::of(kernel);
    if (!version)
      return;
    ThreadBuilder b(&kernel.front().front());
    if (version->block != Triple{})
      kernel.walk([&](BlockDimOp size) {
        size.replaceAllUsesWith(b.i32(version->block[static_cast<size_t>(size.getAxis())]));
      });
    for (BlockArgument parameter : kernel.getArguments())
      if (parameter.getType().isInteger(32) &&
          llvm::is_contained(version->multiples, static_cast<int32_t>(parameter.getArgNumber()))) {
        auto masked =
            arith::AndIOp::create(b, parameter, b.i32(-int64_t{version->coarsening.factors[0]}));
        parameter.replaceAllUsesExcept(masked, masked);
      }
  }
};

} // namespace
} // namespace dcc::specialize
