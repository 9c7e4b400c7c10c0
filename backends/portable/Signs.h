// For the passes that compute on narrow integers in wider ones.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace dcc::portable {

/// Whether the operands of `op` must be extended with their signs.
inline bool readsSigns(mlir::Operation *op) {
  using namespace mlir::arith;
  if (auto comparison = llvm::dyn_cast<CmpIOp>(op))
    return llvm::is_contained(
        {CmpIPredicate::slt, CmpIPredicate::sle, CmpIPredicate::sgt, CmpIPredicate::sge},
        comparison.getPredicate());
  return llvm::isa<ExtSIOp, SIToFPOp, DivSIOp, RemSIOp, CeilDivSIOp, FloorDivSIOp, ShRSIOp, MinSIOp,
                   MaxSIOp, MulSIExtendedOp, mlir::math::AbsIOp>(op);
}

} // namespace dcc::portable
