#include "frontend/common/PointsTo.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace dcc {

static bool isPointer(Value value) { return isa<PointerType>(value.getType()); }

PointsTo::PointsTo(ModuleOp module) {
  SymbolTable symbols(module);
  while (std::exchange(hasGrown, false))
    module.walk([&](Operation *op) { visit(op, symbols); });
}

ArrayRef<Operation *> PointsTo::getRoots(Value pointer) const {
  auto found = roots.find(pointer);
  return found == roots.end() ? ArrayRef<Operation *>() : found->second.getArrayRef();
}

void PointsTo::add(Roots &to, ArrayRef<Operation *> more) {
  for (Operation *root : more)
    hasGrown |= to.insert(root);
}

void PointsTo::flow(Value from, Value to) {
  if (!isPointer(from))
    return;
  Roots &target = roots[to];
  add(target, getRoots(from));
}

void PointsTo::visit(Operation *op, const SymbolTable &symbols) {
  Value result =
      op->getNumResults() != 0 && isPointer(op->getResult(0)) ? op->getResult(0) : Value();
  if (auto store = dyn_cast<StoreOp>(op)) {
    if (isPointer(store.getValue()))
      for (Operation *root : getRoots(store.getAddress()))
        add(contents[root], getRoots(store.getValue()));
  } else if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    for (auto [operand, argument] : llvm::zip(call.getOperands(), callee.getArguments()))
      flow(operand, argument);
    if (result)
      add(roots[result], contents[callee].getArrayRef());
  } else if (isa<func::ReturnOp>(op)) {
    for (Value returned : op->getOperands())
      add(contents[op->getParentOp()], getRoots(returned));
  } else if (op->hasTrait<OpTrait::IsTerminator>()) {
    for (auto [yielded, outer] : llvm::zip(op->getOperands(), op->getParentOp()->getResults()))
      flow(yielded, outer);
  } else if (auto load = dyn_cast<LoadOp>(op); load && result) {
    Roots &loaded = roots[result];
    for (Operation *root : getRoots(load.getAddress()))
      add(loaded, contents[root].getArrayRef());
  } else if (result && llvm::any_of(op->getOperands(), isPointer)) {
    for (Value operand : op->getOperands())
      flow(operand, result);
  } else if (result && op->getNumRegions() == 0 && !isa<NullOp>(op)) {
    add(roots[result], op);
  }
}

} // namespace dcc
