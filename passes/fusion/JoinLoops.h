// Makes one loop of several that pass over the same elements in turn.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc {

/// Joins neighbouring loops with one start and one step, if no trip uses what another trip of
/// another loop writes. It moves their ops, and takes two spans to be apart or to be one buffer.
/// Returns the pairs of spans for which only the first will do.
llvm::SmallVector<std::pair<mlir::Value, mlir::Value>> joinLoops(KernelOp kernel);

} // namespace dcc
