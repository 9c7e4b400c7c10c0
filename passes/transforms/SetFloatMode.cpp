#include "mlir/Dialect/Arith/IR/Arith.h"
#include "passes/Passes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_SETFLOATMODEPASS
#include "passes/Passes.h.inc"

namespace {

arith::FastMathFlags getFlags(FloatMode mode) {
  using enum arith::FastMathFlags;
  if (mode == FloatMode::Fast)
    return contract | reassoc | nsz | arcp | afn;
  return mode == FloatMode::Strict ? none : contract;
}

struct SetFloatModePass final : impl::SetFloatModePassBase<SetFloatModePass> {
  using Base::Base;

  void runOnOperation() override {
    auto flags = arith::FastMathFlagsAttr::get(&getContext(), getFlags(mode));
    getOperation()->walk([&](arith::ArithFastMathInterface op) {
      // With `contract`, a narrowing and a widening would cancel, and lose the rounding.
      if (!isa<arith::TruncFOp, arith::ExtFOp>(op))
        op->setAttr(op.getFastMathAttrName(), flags);
    });
  }
};

} // namespace
} // namespace dcc
