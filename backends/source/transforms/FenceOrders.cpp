#include "backends/common/Atomics.h"
#include "backends/source/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::source {
#define GEN_PASS_DEF_FENCEORDERSPASS
#include "backends/source/Passes.h.inc"

namespace {

/// A fence right before it that is at least as strong will do.
void addFence(OpBuilder &builder, Location loc, Scope scope) {
  for (Operation &earlier :
       llvm::reverse(llvm::make_range(builder.getBlock()->begin(), builder.getInsertionPoint()))) {
    auto fence = dyn_cast<FenceOp>(earlier);
    if (fence && fence.getOrder() == Order::Sequential && fence.getScope() >= scope)
      return;
    if (!isMemoryEffectFree(&earlier))
      break;
  }
  FenceOp::create(builder, loc, Order::Sequential, scope);
}

void surroundWithFences(Operation *access, Order order) {
  Scope scope = *getAtomicScope(access);
  OpBuilder builder(access);
  if (order != Order::Acquire)
    addFence(builder, access->getLoc(), scope);
  builder.setInsertionPointAfter(access);
  if (order != Order::Release && !isa<StoreOp>(access))
    addFence(builder, access->getLoc(), scope);
  access->setAttr("order", builder.getAttr<OrderAttr>(Order::Relaxed));
}

struct FenceOrdersPass final : impl::FenceOrdersPassBase<FenceOrdersPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      Value address = getAccessedAddress(op);
      auto order = op->getAttrOfType<OrderAttr>("order");
      if (!address || !order)
        return;
      Operation *root = AddressForm::of(address).base.getDefiningOp();
      if (isa_and_present<LocalOp, TableOp, AddressOp>(root))
        makePlain(op);
      else if (order.getValue() != Order::Relaxed)
        surroundWithFences(op, order.getValue());
    });
  }
};

} // namespace
} // namespace dcc::source
