// Places, aggregates and calls.
#include "frontend/csharp/emit/FunctionEmitter.h"

using mlir::Value;

namespace dcc::csharp {

Value FunctionEmitter::allocate(const Type *type, StringRef name) {
  return builder.local(type->size, type->alignment, name);
}

void FunctionEmitter::forEachScalar(const Type *type, int64_t offset,
                                    llvm::function_ref<void(mlir::Type, int64_t)> visit) {
  if (!type->isAggregate())
    return visit(typeOf(type), offset);
  if (type->kind == Type::Span) {
    visit(builder.getPointerType(), offset);
    return visit(builder.getI32Type(), offset + Type::kLengthOffset);
  }
  // Fields that overlap move as plain words, since one may hold what the other's type cannot.
  if (type->hasOverlap) {
    for (int64_t at = 0; at < type->size; at += type->alignment)
      visit(builder.getIntegerType(8 * type->alignment), offset + at);
    return;
  }
  for (const Field &field : type->fields)
    for (int64_t index = 0; index < std::max<int64_t>(1, field.count); ++index)
      forEachScalar(field.type, offset + field.offset + index * field.type->size, visit);
}

Value FunctionEmitter::load(const Type *type, Value address) {
  return type->isAggregate() ? address : builder.load(typeOf(type), address);
}

void FunctionEmitter::store(const Type *type, Value value, Value address) {
  if (!type->isAggregate())
    return builder.store(value, address);
  llvm::SmallVector<std::pair<Value, int64_t>> scalars;
  forEachScalar(type, 0, [&](mlir::Type scalar, int64_t offset) {
    scalars.emplace_back(builder.load(scalar, builder.offset(value, offset)), offset);
  });
  for (auto [scalar, offset] : scalars)
    builder.store(scalar, builder.offset(address, offset));
}

void FunctionEmitter::clear(const Type *type, Value address) {
  forEachScalar(type, 0, [&](mlir::Type scalar, int64_t offset) {
    Value zero = builder.zero(scalar);
    builder.store(zero, builder.offset(address, offset));
  });
}

Value FunctionEmitter::detach(const Type *type, Value value) {
  if (!type->isAggregate())
    return value;
  Value own = allocate(type);
  store(type, value, own);
  return own;
}

Value FunctionEmitter::makeSpan(const Type *type, Value data, Value length) {
  Value span = allocate(type);
  builder.store(data, span);
  builder.store(length, builder.offset(span, Type::kLengthOffset));
  return span;
}

Value FunctionEmitter::addressOf(const Expr *expr) {
  Located here(*this, expr->at);
  if (expr->kind == Expr::Name) {
    Value address = addresses.lookup(expr->variable);
    return expr->variable->storage == Variable::Reference
               ? builder.load(builder.getPointerType(), address)
               : address;
  }
  if (expr->kind == Expr::Field)
    return builder.offset(addressOf(expr->operands[0]), expr->offset);
  if (expr->kind == Expr::Element) {
    Value data = builder.load(builder.getPointerType(), emit(expr->operands[0]));
    return builder.element(data, emit(expr->operands[1]), expr->type->size);
  }
  if (expr->isPlace())
    return emitCall(expr);
  Value value = emit(expr), own = allocate(expr->type);
  store(expr->type, value, own);
  return own;
}

Value FunctionEmitter::emitLiteral(const Expr *expr) {
  if (expr->type->kind == Type::String)
    return {};
  return expr->type->isFloating() ? builder.real(typeOf(expr->type), expr->value.real)
                                  : builder.constant(typeOf(expr->type), expr->value.integer);
}

Value FunctionEmitter::emitArray(const Expr *expr) {
  const Type *element = expr->type->element;
  auto count = static_cast<int64_t>(expr->operands.size());
  Value data;
  if (expr->type->isReadOnly && count > 0 &&
      llvm::all_of(expr->operands, [](const Expr *item) { return item->kind == Expr::Literal; })) {
    std::vector<int8_t> bytes;
    for (const Expr *item : expr->operands) {
      uint64_t bits = item->value.integer;
      if (element->isFloating())
        bits = builder.getFloatAttr(typeOf(element), item->value.real)
                   .getValue()
                   .bitcastToAPInt()
                   .getZExtValue();
      for (int64_t byte = 0; byte < element->size; ++byte)
        bytes.push_back(static_cast<int8_t>(bits >> 8 * byte));
    }
    data = builder.table(bytes, element->alignment);
  } else {
    data = builder.local(std::max<int64_t>(1, count) * element->size, element->alignment);
    for (auto [index, item] : llvm::enumerate(expr->operands)) {
      Value value = emit(item);
      store(element, value, builder.offset(data, index * element->size));
    }
  }
  return makeSpan(expr->type, data, builder.constant(builder.getI32Type(), count));
}

Value FunctionEmitter::emitConditional(const Expr *expr) {
  const Type *type = expr->type;
  const Expr *yes = expr->operands[1], *no = expr->operands[2];
  Value test = emit(expr->operands[0]);
  if (!type->isAggregate() && yes->isSimple && no->isSimple) {
    Value first = emit(yes);
    return builder.select(test, first, emit(no));
  }
  Value own = type->isAggregate() ? allocate(type) : Value();
  if (!checkNesting(expr->at))
    return own ? own : builder.zero(typeOf(type));
  auto arm = [&](const Expr *value) {
    Value computed = emit(value);
    if (own)
      store(type, computed, own);
    return computed;
  };
  Value chosen = builder.choose(
      own ? mlir::Type() : typeOf(type), test, [&] { return arm(yes); }, [&] { return arm(no); });
  return own ? own : chosen;
}

void FunctionEmitter::emitBind(const Expr *expr) {
  const Variable *variable = expr->variable;
  const Expr *source = expr->operands[0];
  if (variable->storage == Variable::Alias) {
    Value address = addressOf(source);
    addresses[variable] = address;
    return;
  }
  Value value = variable->storage == Variable::Reference ? addressOf(source) : emit(source);
  // A temporary is in no block's list.
  if (variable->isTemporary)
    addresses[variable] = allocate(variable->type);
  if (variable->storage == Variable::Reference)
    builder.store(value, addresses[variable]);
  else
    store(variable->type, value, addresses[variable]);
}

Value FunctionEmitter::emitCall(const Expr *expr) {
  const Function *callee = expr->function;
  llvm::SmallVector<Value> arguments(expr->operands.size());
  for (auto [operand, position] : llvm::zip(expr->operands, expr->positions))
    arguments[position] =
        operand->kind == Expr::Address ? emit(operand) : detach(operand->type, emit(operand));
  Value own;
  if (expr->type->isAggregate() && !callee->returnsReference)
    arguments.insert(arguments.begin(), own = allocate(expr->type));
  for (const Variable *captured : module.capturesOf(callee))
    arguments.push_back(addresses.lookup(captured));
  Value returned = builder.call(module.require(callee), arguments);
  return own ? own : returned;
}

Value FunctionEmitter::emitUnlocated(const Expr *expr) {
  const Type *type = expr->type;
  if (expr->isPlace() || expr->kind == Expr::Field)
    return load(type, addressOf(expr));
  switch (expr->kind) {
  case Expr::Literal:
    return emitLiteral(expr);
  case Expr::Default: {
    Value own = type->kind == Type::Void ? Value() : allocate(type);
    if (own)
      clear(type, own);
    return own;
  }
  case Expr::Buffer: {
    Value data = addressOf(expr->operands[0]);
    return makeSpan(type, data, builder.constant(builder.getI32Type(), expr->offset));
  }
  case Expr::Array:
    return emitArray(expr);
  case Expr::Record: {
    Value own = allocate(type);
    for (auto [item, field] : llvm::zip(expr->operands, type->fields)) {
      Value value = emit(item);
      store(field.type, value, builder.offset(own, field.offset));
    }
    return own;
  }
  case Expr::Unary:
    return emitUnary(expr);
  case Expr::Binary:
    return emitBinary(expr);
  case Expr::Convert:
    return emitConversion(expr);
  case Expr::Conditional:
    return emitConditional(expr);
  case Expr::Assign: {
    Value address = addressOf(expr->operands[0]), value = emit(expr->operands[1]);
    store(type, value, address);
    return value;
  }
  case Expr::Bind:
    emitBind(expr);
    return {};
  case Expr::Sequence:
    for (const Expr *step : llvm::drop_end(expr->operands))
      emit(step);
    return emit(expr->operands.back());
  case Expr::Call:
    return emitCall(expr);
  case Expr::Builtin:
    return emitBuiltin(expr);
  case Expr::Address:
    return addressOf(expr->operands[0]);
  default:
    // Only a statement that is nothing but a name or an untyped value gets here.
    module.messages.error(expr->at->position(), "this does nothing");
    return {};
  }
}

Value FunctionEmitter::emit(const Expr *expr) {
  Located here(*this, expr->at);
  return emitUnlocated(expr);
}

} // namespace dcc::csharp
