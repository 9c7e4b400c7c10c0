// Which ops may run where the kernel would not have run them.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace dcc {

/// Whether `op` is a scalar division or remainder whose divisor might be 0 or -1.
inline bool isUnsafeDivision(mlir::Operation *op) {
  using namespace mlir::arith;
  if (!llvm::isa<DivSIOp, DivUIOp, RemSIOp, RemUIOp>(op) || !op->getResult(0).getType().isInteger())
    return false;
  llvm::APInt divisor;
  return !mlir::matchPattern(op->getOperand(1), mlir::m_ConstantInt(&divisor)) ||
         divisor.isZero() || divisor.isAllOnes();
}

/// Use this in place of `mlir::isPure`, which accepts a remainder by zero.
inline bool canSpeculate(mlir::Operation *op) {
  return op->getNumRegions() == 0 && mlir::isPure(op) && !isUnsafeDivision(op);
}

/// For a copy of `op` on operands that the kernel never gives it, which may overflow.
inline void dropOverflowFlags(mlir::Operation *op) {
  if (auto flagged = llvm::dyn_cast<mlir::arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                mlir::arith::IntegerOverflowFlagsAttr::get(op->getContext(), {}));
}

} // namespace dcc
