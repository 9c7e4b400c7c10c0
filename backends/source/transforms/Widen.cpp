#include "backends/portable/Signs.h"
#include "backends/source/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::arith;

namespace dcc::source {
#define GEN_PASS_DEF_WIDENPASS
#include "backends/source/Passes.h.inc"

namespace {

using portable::readsSigns;

bool isNarrow(Type type) { return type.isIntOrFloat() && type.getIntOrFloatBitWidth() < 32; }

/// Whether C has the op at any width, or needs to change nothing for it.
bool isNative(Operation *op) {
  if (isa<AndIOp, OrIOp, XOrIOp>(op))
    return op->getResult(0).getType().isInteger(1);
  if (isa<SIToFPOp, UIToFPOp>(op))
    return !op->getResult(0).getType().isF16();
  return !isa<ArithDialect, math::MathDialect>(op->getDialect()) ||
         isa<ConstantOp, SelectOp, BitcastOp, ExtSIOp, ExtUIOp, TruncIOp, ExtFOp, TruncFOp>(op);
}

Value extend(ImplicitLocOpBuilder &b, Value value, bool isSigned, unsigned bits) {
  if (value.getType().isF16())
    return b.createOrFold<ExtFOp>(b.getF32Type(), value);
  Type type = b.getIntegerType(bits);
  return isSigned ? b.createOrFold<ExtSIOp>(type, value) : b.createOrFold<ExtUIOp>(type, value);
}

void replaceWithTruncated(ImplicitLocOpBuilder &b, Value result, Value wide) {
  Type type = result.getType();
  result.replaceAllUsesWith(type.isF16() ? TruncFOp::create(b, type, wide)
                                         : Value(TruncIOp::create(b, type, wide)));
}

void splitProduct(ImplicitLocOpBuilder &b, Operation *op) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (!op->getResult(0).use_empty())
    op->getResult(0).replaceAllUsesWith(MulIOp::create(b, lhs, rhs));
  unsigned bits = lhs.getType().getIntOrFloatBitWidth();
  if (bits >= 64)
    return;
  Value wideLhs = extend(b, lhs, readsSigns(op), 64);
  Value product = MulIOp::create(b, wideLhs, extend(b, rhs, readsSigns(op), 64));
  replaceWithTruncated(b, op->getResult(1),
                       ShRUIOp::create(b, product, ConstantIntOp::create(b, bits, 64)));
  op->erase();
}

void widen(ImplicitLocOpBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType();
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(isNarrow(operand.getType()) ? extend(b, operand, readsSigns(op), 32)
                                                   : operand);
  if (isa<CmpIOp, CmpFOp>(op) || !isNarrow(type))
    return op->setOperands(operands);

  unsigned bits = type.getIntOrFloatBitWidth();
  if (isa<math::CountTrailingZerosOp>(op))
    operands[0] = OrIOp::create(b, operands[0], ConstantIntOp::create(b, 1 << bits, 32));
  Operation *wide = b.clone(*op);
  wide->setOperands(operands);
  Value result = wide->getResult(0);
  result.setType(type.isF16() ? Type(b.getF32Type()) : b.getI32Type());
  if (auto flagged = dyn_cast<ArithIntegerOverflowFlagsInterface>(wide)) {
    bool fits = isa<AddIOp, SubIOp>(op) || (isa<MulIOp>(op) && bits < 16);
    wide->setAttr(flagged.getIntegerOverflowAttrName(),
                  b.getAttr<IntegerOverflowFlagsAttr>(fits ? IntegerOverflowFlags::nsw
                                                           : IntegerOverflowFlags::none));
  }
  if (isa<math::CountLeadingZerosOp>(op))
    result = SubIOp::create(b, result, ConstantIntOp::create(b, 32 - bits, 32));
  replaceWithTruncated(b, op->getResult(0), result);
  op->erase();
}

struct WidenPass final : impl::WidenPassBase<WidenPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      ImplicitLocOpBuilder b(op->getLoc(), op);
      if (isa<MulSIExtendedOp, MulUIExtendedOp>(op))
        splitProduct(b, op);
    });
    getOperation()->walk([](Operation *op) {
      ImplicitLocOpBuilder b(op->getLoc(), op);
      if (op->getNumResults() == 1 && !isNative(op) &&
          (isNarrow(op->getResult(0).getType()) || llvm::any_of(op->getOperandTypes(), isNarrow)))
        widen(b, op);
    });
  }
};

} // namespace
} // namespace dcc::source
