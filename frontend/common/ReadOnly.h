// Finds the by-value parameters that need no copy.
#pragma once

#include "mlir/IR/SymbolTable.h"

namespace dcc {

/// Whether nothing can write through `address`, in its function or in those it is passed to.
/// An address that is stored in memory counts as written.
bool isOnlyRead(mlir::Value address, const mlir::SymbolTable &functions);

} // namespace dcc
