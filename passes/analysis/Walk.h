// Questions about all the ops nested in one.
#pragma once

#include "mlir/IR/Operation.h"

namespace dcc {

/// Whether `root`, or an op in it, is an `OpT` that passes `test`.
template <typename OpT = mlir::Operation *, typename Test>
bool anyOp(mlir::Operation *root, Test test) {
  auto visit = [&](OpT op) {
    return test(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return root->walk(visit).wasInterrupted();
}

/// Whether `root`, or an op in it, is one of `OpTs`.
template <typename... OpTs>
bool containsOp(mlir::Operation *root) {
  return anyOp(root, [](mlir::Operation *op) { return mlir::isa<OpTs...>(op); });
}

} // namespace dcc
