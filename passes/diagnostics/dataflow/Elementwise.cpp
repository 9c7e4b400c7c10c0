#include "passes/diagnostics/dataflow/Elementwise.h"
#include "dialects/source/Ops.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "passes/diagnostics/dataflow/Accesses.h"

using namespace mlir;

namespace dcc {

static bool isAtIndex(Operation *access, function_ref<bool(Value)> isIndex) {
  AddressForm form = AddressForm::of(getAccessedAddress(access));
  int64_t bytes = getElementBytes(access);
  return form.terms.size() == 1 && form.terms[0].scale == bytes && form.bytes >= 0 &&
         form.bytes < bytes && isIndex(stripCasts(form.terms[0].index));
}

std::optional<SpanUses> getElementwiseUses(Operation *op, function_ref<bool(Value)> isIndex) {
  SpanUses uses;
  auto isPrivate = [&](Operation *access) {
    Value root = getUniqueRoot(getAccessedAddress(access));
    Operation *source = root ? root.getDefiningOp() : nullptr;
    return isa_and_present<TableOp, AddressOp>(source) ||
           (isa_and_present<LocalOp>(source) && op->isAncestor(source));
  };
  auto keepsToItself = [&](Operation *inner) {
    if (!isa<LoadOp, StoreOp>(inner))
      return inner->getNumRegions() != 0 || isa<LocalOp>(inner) || isMemoryEffectFree(inner) ||
             (isa<source::ThreadExitOp>(inner) && isa<KernelOp>(op));
    Value span = getSpan(inner);
    if (!span || !isAtIndex(inner, isIndex))
      return isPrivate(inner);
    Operation *&first = isa<LoadOp>(inner) ? uses[span].read : uses[span].write;
    first = first ? first : inner;
    return true;
  };
  return anyOp(op, std::not_fn(keepsToItself)) ? std::nullopt : std::optional(uses);
}

} // namespace dcc
