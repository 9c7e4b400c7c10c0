#include "backends/cpu/Passes.h"
#include "backends/cpu/vector/AccessKind.h"
#include "backends/specialize/Legality.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_STREAMSTORESPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// The store that is all the kernel does with a span, if it fills the span in order; else null.
StoreOp findFillingStore(BlockArgument span, const VariationAnalysis &variation) {
  SmallVector<Access> all;
  for (Operation *user : span.getUsers()) {
    std::optional<SmallVector<Access>> some =
        isa<DataOp>(user) ? getAccesses(user->getResult(0)) : SmallVector<Access>();
    if (!some)
      return {};
    llvm::append_range(all, *some);
  }
  auto store = all.size() == 1 ? dyn_cast<StoreOp>(all.front().address->getOwner()) : nullptr;
  if (!store || store->getParentOfType<scf::WhileOp>())
    return {};
  Variation address = variation[store.getAddress()];
  return address.isStrided() && address.stride == sizeOf(all.front().type) ? store : nullptr;
}

struct StreamStoresPass final : impl::StreamStoresPassBase<StreamStoresPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    if (!specialize::isIndependent(kernel))
      return;
    VariationAnalysis variation(kernel.getBody(), VariationAnalysis::alongRow);
    for (BlockArgument span : kernel.getArguments())
      if (StoreOp store =
              isa<SpanType>(span.getType()) ? findFillingStore(span, variation) : nullptr) {
        store->setAttr(kStreamsAttr, UnitAttr::get(&getContext()));
        ++marked;
      }
  }
};

} // namespace
} // namespace dcc::cpu
