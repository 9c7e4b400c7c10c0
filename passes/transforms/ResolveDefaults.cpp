#include "dialects/dotcompute/Ops.h"
#include "passes/Passes.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_RESOLVEDEFAULTSPASS
#include "passes/Passes.h.inc"

namespace {

/// The narrowest scope that holds every thread that can write `address`; none if no other can.
std::optional<Scope> getSharingScope(Value address) {
  bool unshared = llvm::all_of(getRoots(address), [](Value root) {
    return isa_and_present<LocalOp, TableOp, AddressOp, NullOp>(root.getDefiningOp());
  });
  if (unshared)
    return std::nullopt;
  return isWithinBlock(address) ? Scope::Block : Scope::Grid;
}

template <class Access>
void resolve(Access access, Consistency consistency, Order underReleaseAcquire) {
  if (access.getScopeAttr() && access.getScope() > Scope::Block &&
      isWithinBlock(access.getAddress()))
    access.setScope(Scope::Block);
  if (consistency == Consistency::Relaxed || access.getOrder() == Order::Sequential)
    return;
  std::optional<Scope> scope = getSharingScope(access.getAddress());
  if (!scope)
    return;
  access.setOrder(consistency == Consistency::Sequential ? Order::Sequential : underReleaseAcquire);
  if (!access.getScopeAttr() || access.getScope() < *scope)
    access.setScopeAttr(ScopeAttr::get(access.getContext(), *scope));
}

struct ResolveDefaultsPass final : impl::ResolveDefaultsPassBase<ResolveDefaultsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    kernel.walk([&](BarrierOp barrier) {
      if (!barrier.getScope())
        barrier.setScope(kernel.getBarrierScope().value_or(Scope::Block));
    });

    Consistency consistency = kernel.getConsistency().value_or(Consistency::Relaxed);
    kernel.walk([&](Operation *op) {
      if (auto load = dyn_cast<LoadOp>(op))
        resolve(load, consistency, Order::Acquire);
      else if (auto store = dyn_cast<StoreOp>(op))
        resolve(store, consistency, Order::Release);
      else if (auto atomic = dyn_cast<AtomicOp>(op))
        resolve(atomic, consistency, Order::AcquireRelease);
      else if (auto exchange = dyn_cast<CompareExchangeOp>(op))
        resolve(exchange, consistency, Order::AcquireRelease);
    });
  }
};

} // namespace
} // namespace dcc
