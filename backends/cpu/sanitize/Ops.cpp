#include "backends/cpu/sanitize/Ops.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"

#include "backends/cpu/sanitize/Dialect.cpp.inc"
#define GET_OP_CLASSES
#include "backends/cpu/sanitize/Ops.cpp.inc"

using namespace mlir;

namespace dcc::sanitize {

void SanitizerDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "backends/cpu/sanitize/Ops.cpp.inc"
      >();
}

std::optional<int64_t> getFixedSize(Value root) {
  auto address = root.getDefiningOp<AddressOp>();
  return address ? sizeOf(address.getParameter().getType()) : getArrayBytes(root);
}

/// `budget` bounds the search of a tree of selects, whose paths can be exponential.
static bool isInside(Value address, int64_t offset, int64_t bytes, int &budget) {
  AddressForm form = AddressForm::of(address);
  offset += form.bytes;
  if (!form.terms.empty() || --budget < 0)
    return false;
  if (auto select = form.base.getDefiningOp<arith::SelectOp>())
    return isInside(select.getTrueValue(), offset, bytes, budget) &&
           isInside(select.getFalseValue(), offset, bytes, budget);
  std::optional<int64_t> size = getFixedSize(form.base);
  return size && !form.base.getDefiningOp<SharedOp>() && offset >= 0 && offset + bytes <= *size;
}

bool needsNoCheck(Value address, int64_t bytes) {
  int budget = 64;
  return isInside(address, 0, bytes, budget);
}

static bool isInRange(ValueRange subscript) {
  APInt index;
  APInt length;
  return subscript.empty() || (matchPattern(subscript[0], m_ConstantInt(&index)) &&
                               matchPattern(subscript[1], m_ConstantInt(&length)) &&
                               index.isNonNegative() && index.slt(length));
}

void ProbeOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (needsNoCheck(getAddress(), getBytes()) && isInRange(getSubscript()))
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

LogicalResult ProbeOp::verify() {
  if (size_t count = getSubscript().size(); count != 0 && count != 2)
    return emitOpError("takes an index and a length, or neither");
  return success();
}

} // namespace dcc::sanitize
