#include "backends/portable/Signs.h"
#include "backends/vulkan/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace dcc::vulkan {
#define GEN_PASS_DEF_WIDENSCALARSPASS
#include "backends/vulkan/Passes.h.inc"

namespace {

bool isNarrow(Type type) { return type.isInteger(8) || type.isInteger(16) || type.isF16(); }

/// Whether the result's high bits are zero, given that those of the operands are.
bool keepsHighBitsClear(Operation *op) {
  using namespace arith;
  return !isa<ArithDialect, math::MathDialect>(op->getDialect()) ||
         isa<SelectOp, BitcastOp, ExtUIOp, AndIOp, OrIOp, XOrIOp, ShRUIOp, DivUIOp, RemUIOp,
             MinUIOp, MaxUIOp>(op);
}

class Widening {
public:
  explicit Widening(KernelOp kernel) : kernel(kernel), b(kernel.getLoc(), kernel) {}

  void run() {
    SmallVector<Operation *> ops;
    kernel.walk([&](Block *block) {
      llvm::for_each(block->getArguments(), [&](Value argument) { retype(argument); });
      for (Operation &op : *block) {
        llvm::for_each(op.getResults(), [&](Value result) { retype(result); });
        ops.push_back(&op);
      }
    });
    kernel.setFunctionType(b.getFunctionType(kernel.front().getArgumentTypes(), {}));

    for (Operation *op : ops)
      widenOperands(op);
    for (Operation *op : ops)
      widenResult(op);
    b.setLoc(kernel.getLoc());
    b.setInsertionPointToStart(&kernel.front());
    for (Value parameter : kernel.getArguments())
      if (widths.contains(parameter))
        clearHighBits(parameter);
  }

private:
  void retype(Value value) {
    if (!isNarrow(value.getType()))
      return;
    widths[value] = value.getType().getIntOrFloatBitWidth();
    value.setType(b.getI32Type());
  }

  void widenOperands(Operation *op) {
    b.setLoc(op->getLoc());
    b.setInsertionPoint(op);
    for (OpOperand &operand : op->getOpOperands()) {
      unsigned width = widths.lookup(operand.get());
      Value x = operand.get();
      // Nothing is folded here, since the ops that define `x` are not yet valid again.
      if (width != 0 && isa<StoreOp>(op)) {
        operand.set(arith::TruncIOp::create(b, b.getIntegerType(width), x));
      } else if (width != 0 && portable::readsSigns(op)) {
        Value spare = arith::ConstantIntOp::create(b, 32 - width, 32);
        operand.set(arith::ShRSIOp::create(b, arith::ShLIOp::create(b, x, spare), spare));
      }
    }
  }

  void widenResult(Operation *op) {
    if (op->getNumResults() != 1)
      return;
    Value result = op->getResult(0);
    b.setLoc(op->getLoc());
    b.setInsertionPointAfter(op);
    if (unsigned width = widths.lookup(result)) {
      if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
        constant.setValueAttr(b.getI32IntegerAttr(bitsOf(constant.getValue()).getZExtValue()));
      } else if (isa<LoadOp>(op)) {
        result.setType(b.getIntegerType(width));
        auto wide = arith::ExtUIOp::create(b, b.getI32Type(), result);
        result.replaceAllUsesExcept(wide, wide);
      } else if (!keepsHighBitsClear(op)) {
        clearHighBits(result);
      }
    }
    if (isa<CastOpInterface>(op) && op->getOperand(0).getType() == result.getType()) {
      result.replaceAllUsesWith(op->getOperand(0));
      widths.erase(result);
      op->erase();
    }
  }

  static APInt bitsOf(Attribute constant) {
    auto real = dyn_cast<FloatAttr>(constant);
    return real ? real.getValue().bitcastToAPInt() : cast<IntegerAttr>(constant).getValue();
  }

  void clearHighBits(Value value) {
    Value mask = arith::ConstantIntOp::create(b, (1 << widths.lookup(value)) - 1, 32);
    auto cleared = arith::AndIOp::create(b, value, mask);
    value.replaceAllUsesExcept(cleared, cleared);
  }

  KernelOp kernel;
  ImplicitLocOpBuilder b;
  /// What each value had before it became an i32.
  DenseMap<Value, unsigned> widths;
};

struct WidenScalarsPass final : impl::WidenScalarsPassBase<WidenScalarsPass> {
  void runOnOperation() override { Widening(getOperation()).run(); }
};

} // namespace
} // namespace dcc::vulkan
