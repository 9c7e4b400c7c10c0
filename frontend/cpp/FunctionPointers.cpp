// A function pointer is a number. A call through one tests it against each function of that type
// whose address is taken. Where the pointer is constant, the tests fold away after inlining.
#include "frontend/common/CodeBuilder.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace clang;

namespace dcc {

int64_t ModuleEmitter::getFunctionNumber(const FunctionDecl *definition) {
  return functionNumbers.try_emplace(definition, functionNumbers.size() + 1).first->second;
}

mlir::Operation *ModuleEmitter::requireDispatcher(QualType signature, mlir::FunctionType type,
                                                  Function &caller, SourceLocation location) {
  auto known = llvm::find_if(dispatchers, [&](const Dispatcher &dispatcher) {
    return ast.hasSameFunctionTypeIgnoringExceptionSpec(dispatcher.signature, signature);
  });
  if (known == dispatchers.end())
    known = dispatchers.insert(known, {signature, &declare(nullptr, type, caller, location), {}});
  caller.calls.push_back({known->function, location});
  return known->function->op;
}

static mlir::FunctionType typeOf(const Function &function) {
  return cast<mlir::FunctionType>(cast<mlir::FunctionOpInterface>(function.op).getFunctionType());
}

void ModuleEmitter::findTargets(Dispatcher &dispatcher) {
  Function &function = *dispatcher.function;
  mlir::FunctionType type = typeOf(function);
  type = type.clone(type.getInputs().drop_front(), type.getResults());
  for (auto [decl, number] : functionNumbers)
    if (!dispatcher.targets.contains(number) &&
        ast.hasSameFunctionTypeIgnoringExceptionSpec(decl->getType(), dispatcher.signature))
      dispatcher.targets[number] = require(decl, type, function, function.calledAt);
}

void ModuleEmitter::defineDispatcher(const Dispatcher &dispatcher) const {
  mlir::Block &entry = dispatcher.function->getEntry();
  mlir::FunctionType type = typeOf(*dispatcher.function);
  mlir::Type result = type.getNumResults() ? type.getResult(0) : mlir::Type();
  CodeBuilder builder(mlir::UnknownLoc::get(&context));
  builder.setInsertionPointToStart(&entry);
  mlir::Value pointer = entry.getArgument(0);
  std::function<mlir::Value(size_t)> tryFrom = [&](size_t index) {
    if (index == dispatcher.targets.size()) {
      builder.trap("a call went through a null function pointer");
      return result ? builder.zero(result) : mlir::Value();
    }
    auto [number, target] = dispatcher.targets.begin()[index];
    mlir::Value matches =
        builder.compare(Relation::Equal, pointer, builder.constant(pointer.getType(), number));
    return builder.choose(
        result, matches, [&] { return builder.call(target, entry.getArguments().drop_front()); },
        [&] { return tryFrom(index + 1); });
  };
  builder.finish(tryFrom(0));
}

} // namespace dcc
