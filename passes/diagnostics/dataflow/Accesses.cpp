#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/range/Case.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace dcc {

SmallVector<Operation *> findAccesses(Operation *op) {
  SmallVector<Operation *> accesses;
  op->walk([&](Operation *inner) {
    if (getAccessedAddress(inner))
      accesses.push_back(inner);
  });
  return accesses;
}

TypedValue<SpanType> getSpan(Operation *access) {
  auto data = AddressForm::of(getAccessedAddress(access)).base.getDefiningOp<DataOp>();
  return data ? data.getSpan() : nullptr;
}

int64_t getElementBytes(Operation *access) {
  if (TypedValue<SpanType> span = getSpan(access))
    return std::max<int64_t>(sizeOf(span.getType().getElement()), 1);
  return sizeOf(getAccessedType(access));
}

bool isSameAddress(Operation *lhs, Operation *rhs) {
  Value left = getAccessedAddress(lhs), right = getAccessedAddress(rhs);
  int64_t budget = kRangeBudget;
  auto differs = [&](Case &current) {
    return current.evaluateIndex(left, 1) != current.evaluateIndex(right, 1);
  };
  return AddressForm::of(left).base == AddressForm::of(right).base &&
         !Case::any(lhs->getParentOfType<KernelOp>(), budget, differs);
}

std::string nameMemory(Operation *access) {
  Value root = getUniqueRoot(getAccessedAddress(access));
  Operation *op = root ? root.getDefiningOp() : nullptr;
  if (!op)
    return "memory";
  if (isa<DataOp, AddressOp>(op)) {
    unsigned number = cast<BlockArgument>(op->getOperand(0)).getArgNumber();
    return "'" + op->getParentOfType<KernelOp>().getParameterName(number).str() + "'";
  }
  if (auto variable = op->getAttrOfType<StringAttr>("variable"))
    return "'" + variable.str() + "'";
  // dc-promote-locals leaves there the name of the first span that viewed a shared array.
  if (auto named = op->getLoc()->findInstanceOf<NameLoc>(); named && isa<SharedOp>(op))
    return "'" + named.getName().str() + "'";
  return isa<TableOp>(op) ? "a constant array" : isa<LocalOp>(op) ? "an array" : "shared memory";
}

std::string nameAction(Operation *access) {
  return isa<LoadOp>(access) ? "read" : isa<StoreOp>(access) ? "written" : "updated";
}

/// The axes up to the last along which the block has more than one thread.
static SmallVector<std::string> spell(std::array<int32_t, 3> numbers,
                                      std::array<int32_t, 3> block) {
  size_t axes = block[2] > 1 ? 3 : block[1] > 1 ? 2 : 1;
  return llvm::map_to_vector(ArrayRef(numbers).take_front(axes), llvm::itostr);
}

std::string nameThread(std::array<int32_t, 3> place, std::array<int32_t, 3> block) {
  SmallVector<std::string> parts = spell(place, block);
  return parts.size() == 1 ? parts[0] : "(" + llvm::join(parts, ", ") + ")";
}

std::string nameBlock(std::array<int32_t, 3> block) { return llvm::join(spell(block, block), "x"); }

} // namespace dcc
