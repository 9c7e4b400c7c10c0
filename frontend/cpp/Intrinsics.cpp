// The functions of <dotcompute/kernel.h> that become ops.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/MathLibrary.h"
#include "frontend/common/ThreadIndices.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// What the dialect promises of dynamic shared memory.
static constexpr int64_t kDynamicSharedAlignment = 16;

bool FunctionEmitter::isInKernelHeader(const FunctionDecl *decl) const {
  const auto *space = dyn_cast<NamespaceDecl>(decl->getDeclContext());
  if (space && space->getName() == "detail")
    space = dyn_cast<NamespaceDecl>(space->getParent());
  return space && space->getName() == "dc" && module.isInSystemHeader(decl->getLocation());
}

std::optional<Value> FunctionEmitter::emitIntrinsic(const CallExpr *call, const Place &result) {
  const FunctionDecl *callee = call->getDirectCallee();
  if (!callee->getIdentifier() || !isInKernelHeader(callee))
    return std::nullopt;
  StringRef name = callee->getName();
  if (IndexFunction indexAlong = findIndexFunction(name)) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      Value value = indexAlong(builder, axis);
      store(value, fieldOf(result, axis));
    }
  } else if (name == "shared" || name == "dynamic_shared") {
    emitShared(call, result);
  } else if (name == "barrier" || name == "fence") {
    emitSynchronization(name, call);
  } else if (name == "tile_barrier") {
    int64_t threads = callee->getTemplateSpecializationArgs()->get(0).getAsIntegral().getExtValue();
    if (threads < 1 || threads > kMaxBlockThreads)
      refuse("a tile has 1 to " + Twine(kMaxBlockThreads) + " threads, but this one has " +
             Twine(threads));
    else
      TileBarrierOp::create(builder, threads);
  } else if (name == "named_barrier") {
    Value id = emitScalar(call->getArg(0));
    NamedBarrierOp::create(builder, id, emitScalar(call->getArg(1)));
  } else if (name == "try_dequeue") {
    return TryDequeueOp::create(builder, emitScalar(call->getArg(0)));
  } else if (name == "enqueue") {
    return EnqueueOp::create(builder, emitScalar(call->getArg(0)));
  } else if (name == "try_enqueue") {
    return TryEnqueueOp::create(builder, emitScalar(call->getArg(0)));
  } else if (name == "reciprocal_sqrt") {
    return findMathFunction("rsqrt")(builder, emitScalar(call->getArg(0)));
  } else if (name == "minimum" || name == "maximum") {
    Value lhs = emitScalar(call->getArg(0));
    return builder.arithmetic(name == "minimum" ? Arithmetic::Min : Arithmetic::Max, lhs,
                              emitScalar(call->getArg(1)), signOf(call->getType()));
  } else if (name.consume_front("atomic_")) {
    return emitAtomic(name, call);
  } else {
    return emitWarpOperation(name, call, result);
  }
  return Value();
}

void FunctionEmitter::emitShared(const CallExpr *call, const Place &result) {
  QualType element = call->getDirectCallee()->getTemplateSpecializationArgs()->get(0).getAsType();
  int64_t size = std::max<int64_t>(1, sizeOf(element)), alignment = alignmentOf({{}, element});
  if (hasPointers(element))
    refuse("shared memory cannot hold pointers, but " + module.quote(element) + " has one");
  if (call->getNumArgs() == 0) {
    if (alignment > kDynamicSharedAlignment)
      refuse("dynamic shared memory is aligned to " + Twine(kDynamicSharedAlignment) +
             " bytes, but " + module.quote(element) + " needs " + Twine(alignment));
    auto memory = DynamicSharedOp::create(builder);
    return storeSpan(result, memory.getAddress(),
                     builder.arithmetic(Arithmetic::Div, memory.getSize(), size));
  }
  Expr::EvalResult known;
  if (!call->getArg(0)->EvaluateAsInt(known, ast, Expr::SE_NoSideEffects,
                                      /*InConstantContext=*/true)) {
    refuse("the length of a shared array must be a constant; use dc::dynamic_shared to size it at "
           "launch");
    return;
  }
  int64_t count = known.Val.getInt().getExtValue();
  if (count < 1 || count > INT32_MAX / size) {
    refuse("a shared array has at least one element and under 2 GiB, but the length is " +
           Twine(count));
    return;
  }
  Value data = SharedOp::create(builder, count * size, alignment, mlir::StringAttr());
  storeSpan(result, data, builder.constant(builder.getI32Type(), count));
}

void FunctionEmitter::emitSynchronization(StringRef name, const CallExpr *call) {
  if (call->getNumArgs() == 0) {
    BarrierOp::create(builder, ScopeAttr());
    return;
  }
  // dc::scope has the values of the dialect's enum.
  std::optional<Scope> scope;
  if (Expr::EvalResult known; call->getArg(0)->EvaluateAsInt(known, ast))
    scope = symbolizeScope(known.Val.getInt().getZExtValue());
  if (!scope)
    refuse("the scope of a " + name + " must be a constant dc::scope");
  else if (name == "fence")
    FenceOp::create(builder, Order::Sequential, *scope);
  else
    BarrierOp::create(builder, builder.getAttr<ScopeAttr>(*scope));
}

static bool isUnsigned(QualType type) { return type->isUnsignedIntegerType(); }

std::optional<Value> FunctionEmitter::emitAtomic(StringRef name, const CallExpr *call) {
  SmallVector<Value> arguments = emitArguments(call);
  QualType word = call->getArg(0)->getType();
  mlir::Type type = scalarType(word);
  if (name == "load")
    return builder.loadRelaxed(type, arguments[0]);
  if (name == "store") {
    builder.storeRelaxed(arguments[1], arguments[0]);
    return Value();
  }
  if (name == "compare_exchange")
    return CompareExchangeOp::create(builder, type, arguments[0], arguments[1], arguments[2],
                                     Order::Relaxed, Scope::Grid);
  bool needsSign = isUnsigned(word) && (name == "min" || name == "max");
  std::optional<AtomicKind> kind = symbolizeAtomicKind(((needsSign ? "u" : "") + name).str());
  return AtomicOp::create(builder, type, *kind, arguments[0], arguments[1], Order::Relaxed,
                          Scope::Grid);
}

std::optional<Value> FunctionEmitter::emitWarpOperation(StringRef name, const CallExpr *call,
                                                        const Place &result) {
  if (name == "lane_id")
    return LaneIdOp::create(builder);
  if (name == "ballot")
    return BallotOp::create(builder, emitScalar(call->getArg(0)));
  if (name.consume_front("warp_")) {
    QualType type = call->getArg(0)->getType();
    QualType word = sizeOf(type) >= 4        ? type
                    : type->isFloatingType() ? QualType(ast.FloatTy)
                                             : QualType(ast.IntTy);
    std::optional<ReduceKind> kind =
        name == "sum" ? ReduceKind::Add
                      : symbolizeReduceKind(((isUnsigned(word) ? "u" : "") + name).str());
    Value value = convert(emitScalar(call->getArg(0)), type, word);
    return convert(WarpReduceOp::create(builder, value.getType(), *kind, value), word,
                   call->getType());
  }
  if (!name.consume_front("shuffle"))
    return std::nullopt;
  ShuffleKind kind = name.empty() ? ShuffleKind::Index : *symbolizeShuffleKind(name.drop_front());
  QualType type = call->getType();
  if (hasPointers(type) || !type.isTriviallyCopyableType(ast))
    return refuse("a shuffle takes plain data with no pointers, but this is " + module.quote(type),
                  valueType(call));
  SmallVector<Value> arguments = emitArguments(call);
  auto shuffle = [&](Value value) -> Value {
    return ShuffleOp::create(builder, value.getType(), kind, value, arguments[1]);
  };
  if (!isAggregate(type))
    return shuffle(arguments[0]);
  forEachLeaf({result, {arguments[0], type}},
              [&](Places leaves) { store(shuffle(load(leaves[1])), leaves[0]); });
  return Value();
}

} // namespace dcc
