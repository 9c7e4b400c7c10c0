#include "frontend/csharp/emit/ModuleEmitter.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/csharp/emit/FunctionEmitter.h"

using mlir::Value;

namespace dcc::csharp {

mlir::Location locate(mlir::MLIRContext &context, Position position) {
  if (!position.file || position.file->isLibrary)
    return mlir::UnknownLoc::get(&context);
  auto [line, column] = position.file->findLineAndColumn(position.offset);
  return mlir::FileLineColLoc::get(&context, position.file->path, line, column);
}

mlir::Type scalarType(mlir::MLIRContext &context, const Type *type) {
  mlir::Builder builder(&context);
  switch (type->kind) {
  case Type::Bool:
    return builder.getI1Type();
  case Type::Half:
    return builder.getF16Type();
  case Type::Float:
    return builder.getF32Type();
  case Type::Double:
    return builder.getF64Type();
  case Type::Queue:
    return PointerType::get(&context);
  default:
    return builder.getIntegerType(8 * type->size);
  }
}

ModuleEmitter::ModuleEmitter(mlir::MLIRContext &context, Messages &messages, bool isThreadIdLocal)
    : context(context), messages(messages), isThreadIdLocal(isThreadIdLocal),
      module(mlir::ModuleOp::create(mlir::UnknownLoc::get(&context))) {
  CodeBuilder::loadDialects(context);
}

const llvm::SetVector<const Variable *> &ModuleEmitter::capturesOf(const Function *function) {
  auto [entry, isNew] = captures.try_emplace(function);
  if (isNew && function->scope) {
    llvm::SetVector<const Variable *> all = function->captures;
    for (const Function::Call &call : function->calls)
      all.insert_range(capturesOf(call.callee));
    all.remove_if([&](const Variable *variable) { return variable->owner == function; });
    entry->second = all;
  }
  return entry->second;
}

mlir::Operation *ModuleEmitter::require(const Function *function) {
  mlir::Operation *&op = functions[{function, barrier}];
  if (op)
    return op;
  CodeBuilder builder(locate(context, function->member->position()));
  mlir::Type pointer = builder.getPointerType(), result;
  llvm::SmallVector<mlir::Type> types;
  if (function->returnsReference)
    result = pointer;
  else if (function->result->isAggregate())
    types.push_back(pointer);
  else if (function->result->kind != Type::Void)
    result = scalarType(context, function->result);
  types.append(function->self ? 1 : 0, pointer);
  for (const Parameter &parameter : function->parameters) {
    const Type *type = parameter.variable->type;
    bool isByAddress = parameter.passing != Parameter::Value || type->isAggregate();
    types.push_back(isByAddress ? pointer : scalarType(context, type));
  }
  types.append(capturesOf(function).size(), pointer);
  // No kernel's name has a dot.
  op = builder.function(function->member->name + "." + std::to_string(functions.size()), types,
                        result);
  module->push_back(op);
  undefined.emplace_back(function, op);
  return op;
}

void ModuleEmitter::defineRequired() {
  while (!undefined.empty()) {
    auto [function, op] = undefined.back();
    undefined.pop_back();
    mlir::Block &entry = op->getRegion(0).front();
    FunctionEmitter(*this, *function, entry)
        .emitBody(llvm::to_vector_of<Value>(entry.getArguments()), /*isKernel=*/false);
  }
}

} // namespace dcc::csharp
