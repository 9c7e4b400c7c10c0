// Proves that no two threads touch the same element.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc {

/// Moves index arithmetic to the top level, where CSE can give equal indices one value.
void hoistIndices(KernelOp kernel);

/// If their spans were one, would each thread keep to bytes of its own in all of `accesses`?
/// Returns null if so, and otherwise an access that may not.
mlir::Operation *findSharedAccess(KernelOp kernel, llvm::ArrayRef<mlir::Operation *> accesses);

} // namespace dcc
