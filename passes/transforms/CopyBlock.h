#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace dcc {

/// Copies a block's ops, and returns the operands of its terminator.
inline llvm::SmallVector<mlir::Value> copyBlock(mlir::OpBuilder &builder, mlir::Block &block,
                                                mlir::ValueRange arguments) {
  mlir::IRMapping mapping;
  mapping.map(block.getArguments(), arguments);
  for (mlir::Operation &op : block.without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(block.getTerminator()->getOperands(),
                             [&](mlir::Value value) { return mapping.lookupOrDefault(value); });
}

} // namespace dcc
