// Spans into which a kernel only totals, so that the order of its updates does not matter.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc {

/// How the operands of updates of this kind are combined.
inline AtomicKind getMergeKind(AtomicOp update) {
  return update.getKind() == AtomicKind::Sub ? AtomicKind::Add : update.getKind();
}

/// Whether `update` only adds to a total. A float's rounding depends on the grouping, so it counts
/// only if `reassociates`.
bool isTotalling(AtomicOp update, bool reassociates);

/// The atomics on a span, if they commute and nothing else touches it; else none.
llvm::SmallVector<AtomicOp> getCommutingUpdates(mlir::BlockArgument span, bool reassociates);

/// Whether an op of the kernel could tell a thread that an update has been made.
bool ordersAccesses(KernelOp kernel);

} // namespace dcc
