#include "frontend/common/ReadOnly.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc {

bool isOnlyRead(Value address, const SymbolTable &functions) {
  llvm::SetVector<Value> derived;
  derived.insert(address);
  for (size_t next = 0; next < derived.size(); ++next) {
    for (OpOperand &use : derived[next].getUses()) {
      Operation *user = use.getOwner();
      if (auto call = dyn_cast<func::CallOp>(user)) {
        derived.insert(
            functions.lookup<func::FuncOp>(call.getCallee()).getArgument(use.getOperandNumber()));
        // Any pointer that the callee returns may be this one.
        if (call.getNumResults() == 1 && isa<PointerType>(call.getType(0)))
          derived.insert(call.getResult(0));
      } else if (isa<OffsetOp>(user)) {
        derived.insert(user->getResult(0));
      } else if (user->hasTrait<OpTrait::IsTerminator>()) {
        derived.insert_range(user->getParentOp()->getResults());
      } else if (!isa<LoadOp, DistanceOp>(user)) {
        return false;
      }
    }
  }
  return true;
}

} // namespace dcc
