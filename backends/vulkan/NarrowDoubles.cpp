#include "backends/vulkan/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::arith;

namespace dcc::vulkan {
#define GEN_PASS_DEF_NARROWDOUBLESPASS
#include "backends/vulkan/Passes.h.inc"

namespace {

/// With no `rounding`, a constant must be exactly a float.
using Rounding = std::optional<llvm::RoundingMode>;

/// The float that a double stands for, or null.
OpFoldResult findFloat(Value value, Rounding rounding = {}) {
  if (auto extension = value.getDefiningOp<ExtFOp>())
    return extension.getIn().getType().isF32() ? OpFoldResult(extension.getIn()) : nullptr;
  APFloat constant(0.0);
  if (!value.getType().isF64() || !matchPattern(value, m_ConstantFloat(&constant)))
    return nullptr;
  bool inexact = false;
  constant.convert(APFloat::IEEEsingle(), rounding.value_or(APFloat::rmTowardZero), &inexact);
  if (inexact && !rounding)
    return nullptr;
  return FloatAttr::get(Float32Type::get(value.getContext()), constant);
}

Value materialize(OpBuilder &builder, Location loc, OpFoldResult single) {
  if (auto value = dyn_cast<Value>(single))
    return value;
  return ConstantOp::create(builder, loc, cast<TypedAttr>(cast<Attribute>(single)));
}

/// Upstream folds only a constant that is exactly a float.
LogicalResult narrowConstant(TruncFOp truncation, PatternRewriter &rewriter) {
  OpFoldResult single = findFloat(truncation.getIn(), APFloat::rmNearestTiesToEven);
  if (!single || !truncation.getType().isF32() || truncation.getRoundingmode())
    return rewriter.notifyMatchFailure(truncation, "rounds no constant to the nearest float");
  rewriter.replaceOp(truncation, materialize(rewriter, truncation.getLoc(), single));
  return success();
}

/// A double has over twice the bits of a float, so rounding to it first changes none of these.
LogicalResult narrowArithmetic(TruncFOp truncation, PatternRewriter &rewriter) {
  Operation *op = truncation.getIn().getDefiningOp();
  if (!truncation.getType().isF32() ||
      !isa_and_present<AddFOp, SubFOp, MulFOp, DivFOp, NegFOp, MinNumFOp, MaxNumFOp, math::AbsFOp,
                       math::SqrtOp, math::FloorOp, math::CeilOp>(op))
    return rewriter.notifyMatchFailure(truncation, "rounds no simple operation to a float");
  auto singles = llvm::map_to_vector(op->getOperands(), [](Value v) { return findFloat(v); });
  if (llvm::is_contained(singles, OpFoldResult()))
    return rewriter.notifyMatchFailure(truncation, "an operand is no float");
  auto operands = llvm::map_to_vector(
      singles, [&](OpFoldResult single) { return materialize(rewriter, op->getLoc(), single); });
  rewriter.replaceOp(truncation, rewriter.create(op->getLoc(), op->getName().getIdentifier(),
                                                 operands, truncation.getType()));
  return success();
}

/// How one side of a comparison with a float may be rounded.
Rounding getHarmlessRounding(CmpFPredicate predicate, bool isLeft) {
  using enum CmpFPredicate;
  if (llvm::is_contained({OGT, UGT, OLE, ULE}, predicate))
    return isLeft ? APFloat::rmTowardPositive : APFloat::rmTowardNegative;
  if (llvm::is_contained({OLT, ULT, OGE, UGE}, predicate))
    return isLeft ? APFloat::rmTowardNegative : APFloat::rmTowardPositive;
  return std::nullopt;
}

LogicalResult narrowComparison(CmpFOp op, PatternRewriter &rewriter) {
  OpFoldResult lhs = findFloat(op.getLhs(), getHarmlessRounding(op.getPredicate(), true));
  OpFoldResult rhs = findFloat(op.getRhs(), getHarmlessRounding(op.getPredicate(), false));
  if (!lhs || !rhs)
    return rewriter.notifyMatchFailure(op, "a side is no float");
  Value left = materialize(rewriter, op.getLoc(), lhs);
  rewriter.replaceOpWithNewOp<CmpFOp>(op, op.getPredicate(), left,
                                      materialize(rewriter, op.getLoc(), rhs));
  return success();
}

struct NarrowDoublesPass final : impl::NarrowDoublesPassBase<NarrowDoublesPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(narrowConstant);
    patterns.add(narrowArithmetic);
    patterns.add(narrowComparison);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace dcc::vulkan
