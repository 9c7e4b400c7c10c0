// Rewrites that bring addresses into the form of one root plus an offset.
#pragma once

#include "mlir/IR/PatternMatch.h"

namespace dcc {

/// Moves pointers out of `scf.if`, `scf.while` and `distance`, and accesses into the arms of a
/// `select`. What is left is a loop that changes a pointer's root, or a pointer kept in memory.
void populateAddressPatterns(mlir::RewritePatternSet &patterns);

} // namespace dcc
