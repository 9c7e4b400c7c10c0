// The library's functions that become ops.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/MathLibrary.h"
#include "frontend/common/ThreadIndices.h"
#include "frontend/csharp/emit/FunctionEmitter.h"

using llvm::ArrayRef;
using mlir::Value;

namespace dcc::csharp {

/// Null if `expr` is no index.
Value FunctionEmitter::emitIndex(const Expr *expr) {
  StringRef name = expr->name;
  if (name == "ambiguous_id")
    name = module.isThreadIdLocal ? "thread_idx" : "thread_id";
  IndexFunction along = findIndexFunction(name);
  if (!along)
    return {};
  Value own = allocate(expr->type);
  for (auto [axis, field] : llvm::enumerate(expr->type->fields)) {
    Value value = along(builder, axis);
    builder.store(value, builder.offset(own, field.offset));
  }
  return own;
}

Value FunctionEmitter::emitShared(const Expr *expr, ArrayRef<Value> sizes) {
  const Type *element = expr->typeArguments[0];
  Value data, length;
  if (expr->name == "shared") {
    const Node *holder = expr->syntax->parent;
    StringRef name = holder->is("variable_declarator") ? holder->name() : "";
    data = SharedOp::create(builder, expr->offset * element->size, element->alignment,
                            name.empty() ? mlir::StringAttr() : builder.getStringAttr(name));
    length = builder.constant(builder.getI32Type(), expr->offset);
  } else {
    auto memory = DynamicSharedOp::create(builder);
    data = memory.getAddress();
    length = builder.arithmetic(Arithmetic::Div, memory.getSize(), element->size);
    if (!sizes.empty()) {
      Value wanted =
          sizes.size() == 1 ? sizes[0] : builder.arithmetic(Arithmetic::Mul, sizes[0], sizes[1]);
      Value room = sharedLeft ? sharedLeft : memory.getSize();
      length = builder.arithmetic(Arithmetic::Div, room, element->size);
      builder.when(builder.compare(Relation::Greater, wanted, length, Sign::Unsigned), [&] {
        builder.trap("the launch gives less shared memory than the kernel asks for");
      });
      Value first = builder.arithmetic(Arithmetic::Sub, length, wanted);
      data = builder.element(data, first, element->size);
      sharedLeft = builder.arithmetic(Arithmetic::Mul, first, element->size);
      length = wanted;
    }
  }
  Value array = makeSpan(expr->type, data, length);
  if (sizes.size() == 2)
    builder.store(sizes[1], builder.offset(array, expr->type->fields[1].offset));
  return array;
}

/// `MemoryOrder` has the values of the dialect's enum. One that the access cannot have, such as a
/// releasing load, becomes `usual`.
static Order orderOf(const Expr *given, Order usual) {
  std::optional<Order> order = symbolizeOrder(given->value.integer);
  return order == Order::Relaxed || order == Order::Sequential ? *order : usual;
}

Value FunctionEmitter::emitAtomic(const Expr *expr, ArrayRef<Value> arguments) {
  StringRef name = StringRef(expr->name).split('_').second;
  const Type *word = expr->operands[0]->type;
  mlir::Type type = typeOf(word);
  auto grid = builder.getAttr<ScopeAttr>(Scope::Grid);
  auto order = [&](Order usual) {
    return builder.getAttr<OrderAttr>(orderOf(expr->operands.back(), usual));
  };
  if (name == "load")
    return LoadOp::create(builder, type, arguments[0], order(Order::Acquire), grid);
  if (name == "store") {
    StoreOp::create(builder, arguments[1], arguments[0], order(Order::Release), grid);
    return {};
  }
  if (name == "compare")
    return CompareExchangeOp::create(builder, type, arguments[0], arguments[1], arguments[2],
                                     Order::Relaxed, Scope::Grid);
  bool needsSign = !word->isFloating() && !word->isSigned() && (name == "min" || name == "max");
  return AtomicOp::create(builder, type,
                          *symbolizeAtomicKind(((needsSign ? "u" : "") + name).str()), arguments[0],
                          arguments[1], Order::Relaxed, Scope::Grid);
}

Value FunctionEmitter::emitQueueOperation(const Expr *expr, ArrayRef<Value> arguments) {
  const Expr *message = expr->operands.back();
  Value slots = builder.load(builder.getPointerType(), arguments[0]), slot;
  if (expr->name == "try_dequeue")
    slot = TryDequeueOp::create(builder, slots);
  else if (expr->name == "try_enqueue")
    slot = TryEnqueueOp::create(builder, slots);
  else
    slot = EnqueueOp::create(builder, slots);
  auto move = [&] {
    Value address = builder.element(slots, slot, message->type->size);
    if (message->kind == Expr::Address)
      store(message->type, load(message->type, address), arguments.back());
    else
      store(message->type, arguments.back(), address);
    return Value();
  };
  auto giveUp = [&] {
    if (message->kind == Expr::Address)
      clear(message->type, arguments.back());
    return Value();
  };
  if (expr->name == "enqueue") {
    move();
    return builder.boolean(true);
  }
  Value succeeds = builder.compare(Relation::GreaterOrEqual, slot, builder.zero(slot.getType()));
  builder.choose({}, succeeds, move, giveUp);
  return succeeds;
}

Value FunctionEmitter::emitWarpOperation(const Expr *expr, ArrayRef<Value> arguments) {
  auto [family, name] = StringRef(expr->name).split('_');
  const Type *type = expr->type;
  if (family == "warp") {
    bool needsSign = !type->isFloating() && !type->isSigned() && name != "add";
    return WarpReduceOp::create(builder, typeOf(type),
                                *symbolizeReduceKind(((needsSign ? "u" : "") + name).str()),
                                arguments[0]);
  }
  auto shuffle = [&](Value value) -> Value {
    return ShuffleOp::create(builder, value.getType(), *symbolizeShuffleKind(name), value,
                             arguments[1]);
  };
  if (!type->isAggregate())
    return shuffle(arguments[0]);
  forEachScalar(type, 0, [&](mlir::Type scalar, int64_t offset) {
    Value address = builder.offset(arguments[0], offset);
    builder.store(shuffle(builder.load(scalar, address)), address);
  });
  return arguments[0];
}

void FunctionEmitter::emitBarrier(const Expr *expr) {
  // By the values of `BarrierScope`, of which the fourth is refused.
  constexpr Scope kScopes[] = {Scope::Block, Scope::Grid, Scope::Warp, Scope::Block, Scope::System};
  auto [isNamed, threads] = module.barrier;
  if (!expr->operands.empty()) {
    BarrierOp::create(builder,
                      builder.getAttr<ScopeAttr>(kScopes[expr->operands[0]->value.integer]));
  } else if (threads == 0) {
    BarrierOp::create(builder, ScopeAttr());
  } else if (isNamed) {
    Value id = builder.zero(builder.getI32Type());
    NamedBarrierOp::create(builder, id, builder.constant(id.getType(), threads));
  } else {
    TileBarrierOp::create(builder, threads);
  }
}

Value FunctionEmitter::emitBuiltin(const Expr *expr) {
  StringRef name = expr->name;
  const Type *type = expr->type;
  llvm::SmallVector<Value> arguments;
  for (const Expr *operand : expr->operands)
    arguments.push_back(operand->kind == Expr::Address ? emit(operand)
                                                       : detach(operand->type, emit(operand)));
  if (Value indices = emitIndex(expr))
    return indices;
  if (name.ends_with("shared"))
    return emitShared(expr, arguments);
  if (name.starts_with("atomic_"))
    return emitAtomic(expr, arguments);
  if (name.ends_with("queue"))
    return emitQueueOperation(expr, arguments);
  if (name.starts_with("warp_") || name.starts_with("shuffle_"))
    return emitWarpOperation(expr, arguments);
  if (name == "lane_id")
    return LaneIdOp::create(builder);
  if (name == "ballot")
    return BallotOp::create(builder, arguments[0]);
  if (name == "select")
    return builder.select(arguments[0], arguments[1], arguments[2]);
  if (name == "min" || name == "max")
    return builder.arithmetic(name == "min" ? Arithmetic::Min : Arithmetic::Max, arguments[0],
                              arguments[1], signOf(type));
  if (name == "slice") {
    Value data = builder.load(builder.getPointerType(), arguments[0]);
    return makeSpan(type, builder.element(data, arguments[1], type->element->size), arguments[2]);
  }
  if (name == "bit_cast") {
    const Type *from = expr->operands[0]->type;
    if (from->underlying()->isNumber() && type->underlying()->isNumber())
      return builder.bitcast(arguments[0], typeOf(type));
    Value own = builder.local(type->size, std::max(type->alignment, from->alignment));
    store(from, arguments[0], own);
    return load(type, own);
  }
  if (MathFunction math = findMathFunction(name))
    return math(builder, arguments);
  if (name == "trap") {
    builder.trap(expr->value.text);
    return type->isAggregate() ? allocate(type) : builder.zero(typeOf(type));
  }
  // `MemoryScope` has the values of the dialect's enum.
  if (name == "fence")
    FenceOp::create(builder, Order::Sequential,
                    symbolizeScope(expr->operands[0]->value.integer).value_or(Scope::System));
  else if (name == "tile_barrier")
    TileBarrierOp::create(builder, expr->operands[0]->value.integer);
  else if (name == "named_barrier")
    NamedBarrierOp::create(builder, arguments[0], arguments[1]);
  else
    emitBarrier(expr);
  return {};
}

} // namespace dcc::csharp
