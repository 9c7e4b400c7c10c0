#include "backends/cpu/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_GUARDDIVISIONPASS
#include "backends/cpu/Passes.h.inc"

namespace {

void guard(Operation *division) {
  ImplicitLocOpBuilder b(division->getLoc(), division);
  Type type = division->getResult(0).getType();
  unsigned bits = type.getIntOrFloatBitWidth();
  auto operandIs = [&](unsigned index, const APInt &value) -> Value {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, division->getOperand(index),
                                 arith::ConstantIntOp::create(b, type, value));
  };
  auto trapIf = [&](Value condition, StringRef message) {
    OpBuilder inside = scf::IfOp::create(b, condition).getThenBodyBuilder();
    TrapOp::create(inside, b.getLoc(), message);
  };
  trapIf(operandIs(1, APInt::getZero(bits)), "integer division by zero");
  if (isa<arith::DivSIOp, arith::RemSIOp>(division)) {
    Value lowest = operandIs(0, APInt::getSignedMinValue(bits));
    trapIf(arith::AndIOp::create(b, lowest, operandIs(1, APInt::getAllOnes(bits))),
           "integer division overflows");
  }
}

struct GuardDivisionPass final : impl::GuardDivisionPassBase<GuardDivisionPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (isUnsafeDivision(op))
        guard(op);
    });
  }
};

} // namespace
} // namespace dcc::cpu
