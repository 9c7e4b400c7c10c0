#include "backends/common/Totals.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc {

bool isTotalling(AtomicOp update, bool reassociates) {
  return update->use_empty() && update.getOrder() == Order::Relaxed &&
         update.getKind() != AtomicKind::Exchange &&
         (update.getType().isInteger() ||
          (reassociates && getMergeKind(update) == AtomicKind::Add));
}

SmallVector<AtomicOp> getCommutingUpdates(BlockArgument span, bool reassociates) {
  Type element = cast<SpanType>(span.getType()).getElement();
  SmallVector<AtomicOp> updates;
  SmallVector<Operation *> users(span.getUsers());
  while (!users.empty()) {
    Operation *user = users.pop_back_val();
    if (isa<DataOp, OffsetOp>(user)) {
      llvm::append_range(users, user->getUsers());
    } else if (auto update = dyn_cast<AtomicOp>(user)) {
      updates.push_back(update);
    } else if (!isa<SizeOp>(user)) {
      return {};
    }
  }
  bool commute = llvm::all_of(updates, [&](AtomicOp update) {
    return isTotalling(update, reassociates) && element.isIntOrFloat() &&
           sizeOf(update.getType()) == sizeOf(element) &&
           update.getType() == updates.front().getType() &&
           getMergeKind(update) == getMergeKind(updates.front());
  });
  return commute ? updates : SmallVector<AtomicOp>();
}

bool ordersAccesses(KernelOp kernel) {
  return anyOp(kernel,
               [](Operation *op) { return isa<FenceOp>(op) || getOrder(op) > Order::Relaxed; });
}

} // namespace dcc
