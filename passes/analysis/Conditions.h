// What follows from the value of a condition.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace dcc {

/// The operands of a `!`, `&&` or `||` that can have only one value if its result is `holds`, each
/// with that value. None for any other op.
inline llvm::SmallVector<std::pair<mlir::Value, bool>, 2> getImplied(mlir::Operation *op,
                                                                     bool holds) {
  using namespace mlir;
  auto operandIs = [&](unsigned index, bool value) {
    return value ? matchPattern(op->getOperand(index), m_One())
                 : matchPattern(op->getOperand(index), m_Zero());
  };
  if (isa<arith::XOrIOp>(op) && operandIs(1, true))
    return {{op->getOperand(0), !holds}};
  if (holds ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op))
    return {{op->getOperand(0), holds}, {op->getOperand(1), holds}};
  if (!isa<arith::SelectOp>(op) || !(operandIs(1, !holds) || operandIs(2, !holds)))
    return {};
  bool takesFirst = operandIs(2, !holds);
  return {{op->getOperand(takesFirst ? 1 : 2), holds}, {op->getOperand(0), takesFirst}};
}

} // namespace dcc
