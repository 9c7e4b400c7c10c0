#include "dialects/source/Ops.h"
#include "frontend/csharp/emit/FunctionEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using mlir::Value;

namespace dcc::csharp {

FunctionEmitter::FunctionEmitter(ModuleEmitter &module, const Function &function,
                                 mlir::Block &entry)
    : builder(locate(module.context, function.member->position())), module(module),
      function(function) {
  builder.setInsertionPointToEnd(&entry);
}

bool FunctionEmitter::checkNesting(const Node *node) {
  constexpr unsigned kDeepest = 1000;
  unsigned depth = 0;
  for (mlir::Operation *op = builder.getInsertionBlock()->getParentOp(); op; op = op->getParentOp())
    ++depth;
  if (depth > kDeepest && !module.messages.hasErrors)
    module.messages.error(node->position(),
                          "branches, loops and early exits are nested more than " +
                              Twine(kDeepest) + " deep");
  return depth <= kDeepest;
}

void FunctionEmitter::declare(const Variable *variable) {
  Located here(*this, variable->node);
  addresses[variable] = variable->storage == Variable::Reference
                            ? builder.local(sizeof(uint64_t), sizeof(uint64_t), variable->name)
                            : allocate(variable->type, variable->name);
}

void FunctionEmitter::emitBlock(const Statement *block) {
  flow.scope([&] {
    for (const Variable *variable : block->variables)
      declare(variable);
    for (const Statement *child : block->children)
      if (child->kind == Statement::Label)
        labels[child->syntax] = flow.declareTarget();
    for (const Statement *child : block->children)
      if (child->kind == Statement::Label)
        flow.land(labels[child->syntax]);
      else if (flow.beginStatement())
        emit(child);
  });
}

void FunctionEmitter::emitLoop(const Statement *loop) {
  // MLIR drops a loop that writes nothing, and would drop a spin-wait before its loads are ordered.
  auto test = [&] {
    Value holds = loop->value ? emit(loop->value) : builder.boolean(true);
    builder.store(holds, builder.local(1, 1));
    return holds;
  };
  auto body = [&](ControlFlow::Target exit, ControlFlow::Target next) {
    llvm::SaveAndRestore breaks(breakTarget, exit), continues(continueTarget, next);
    emit(loop->children[0]);
  };
  if (loop->kind == Statement::DoLoop)
    return flow.loopAtLeastOnce(body, test);
  flow.loop(test, body, [&] {
    if (loop->step)
      emit(loop->step);
  });
}

void FunctionEmitter::emitSwitch(const Statement *choice) {
  Value section = emit(choice->value);
  llvm::SmallVector<Value> matches;
  for (size_t index = 0; index < choice->children.size(); ++index)
    matches.push_back(
        builder.compare(Relation::Equal, section, builder.constant(section.getType(), index)));
  llvm::SaveAndRestore breaks(breakTarget, flow.declareTarget());
  flow.sections(matches, [&](size_t index) { emit(choice->children[index]); });
  flow.land(breakTarget);
}

void FunctionEmitter::emit(const Statement *statement) {
  Located here(*this, statement->syntax);
  if (!checkNesting(statement->syntax))
    return;
  const std::vector<const Statement *> &children = statement->children;
  switch (statement->kind) {
  case Statement::Block:
    return emitBlock(statement);
  case Statement::Evaluate:
    emit(statement->value);
    return;
  case Statement::If: {
    auto otherwise = [&] { emit(children[1]); };
    return flow.branch(
        emit(statement->value), [&] { emit(children[0]); },
        children.size() > 1 ? ControlFlow::Body(otherwise) : nullptr);
  }
  case Statement::Loop:
  case Statement::DoLoop:
    return emitLoop(statement);
  case Statement::Switch:
    return emitSwitch(statement);
  case Statement::Break:
    return flow.jump(breakTarget);
  case Statement::Continue:
    return flow.jump(continueTarget);
  case Statement::Goto:
    if (!labels.contains(statement->target)) {
      module.messages.error(statement->syntax->position(), "a kernel cannot jump to this label");
      return;
    }
    return flow.jump(labels[statement->target]);
  case Statement::Label:
    return;
  case Statement::Return:
    if (const Expr *value = statement->value; value && function.returnsReference)
      builder.store(emit(value), result);
    else if (value)
      store(value->type, emit(value), result);
    if (isKernel)
      source::ThreadExitOp::create(builder, builder.getLoc());
    return flow.jump(returnTarget);
  }
}

void FunctionEmitter::emitBody(llvm::ArrayRef<Value> arguments, bool isKernel) {
  this->isKernel = isKernel;
  mlir::Type returned;
  if (function.returnsReference)
    returned = builder.getPointerType();
  else if (function.result->isAggregate())
    result = arguments.consume_front();
  else if (function.result->kind != Type::Void)
    returned = typeOf(function.result);
  if (returned) {
    int64_t size = function.returnsReference ? sizeof(uint64_t) : function.result->size;
    result = builder.local(size, size);
    if (!function.returnsReference)
      builder.store(builder.zero(returned), result);
  }
  if (function.self)
    addresses[function.self] = arguments.consume_front();
  for (const Parameter &parameter : function.parameters) {
    const Variable *variable = parameter.variable;
    if (variable->storage == Variable::Alias || variable->type->isAggregate()) {
      addresses[variable] = arguments.consume_front();
    } else {
      declare(variable);
      builder.store(arguments.consume_front(), addresses[variable]);
    }
  }
  for (const Variable *captured : module.capturesOf(&function))
    addresses[captured] = arguments.consume_front();
  flow.scope([&] {
    returnTarget = flow.declareTarget();
    emit(function.body);
    flow.land(returnTarget);
  });
  builder.finish(returned ? builder.load(returned, result) : Value());
}

} // namespace dcc::csharp
