#include "mlir/IR/Builders.h"
#include "passes/hints/Passes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_DEFAULTHINTSPASS
#include "passes/hints/Passes.h.inc"

static SmallVector<Attribute> listOptimizations(KernelOp kernel) {
  auto names = kernel.getHintsAttr() ? kernel.getHintsAttr().getAs<ArrayAttr>("optimize") : nullptr;
  return names ? llvm::to_vector(names.getValue()) : SmallVector<Attribute>();
}

bool asksFor(KernelOp kernel, StringRef name) {
  return llvm::is_contained(listOptimizations(kernel), StringAttr::get(kernel.getContext(), name));
}

namespace {

struct DefaultHintsPass final : impl::DefaultHintsPassBase<DefaultHintsPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    Builder builder(kernel);
    NamedAttrList hints(kernel.getHintsAttr());
    SmallVector<Attribute> names = listOptimizations(kernel);
    for (const std::string &name : optimize)
      if (!asksFor(kernel, name))
        names.push_back(builder.getStringAttr(name));
    if (!names.empty())
      hints.set("optimize", builder.getArrayAttr(names));
    if (!cachePreference.empty() && !hints.get("cache_preference"))
      hints.set("cache_preference", builder.getStringAttr(cachePreference.getValue()));
    if (noUnrolling)
      hints.set(kNoUnrollingHint, builder.getI64IntegerAttr(1));
    if (!hints.empty())
      kernel.setHintsAttr(hints.getDictionary(&getContext()));
  }
};

} // namespace
} // namespace dcc
