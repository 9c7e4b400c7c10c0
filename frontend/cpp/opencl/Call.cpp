// The dispatch among the built-in functions, and those that are about threads and memory.
#include "frontend/cpp/opencl/Call.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/Indices.h"
#include "frontend/cpp/opencl/Rounding.h"
#include "clang/AST/Attr.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// Clang declares each when it is first named.
bool isOpenClBuiltin(const FunctionDecl *decl) {
  if (!decl->getASTContext().getLangOpts().OpenCL || !decl->getIdentifier() || decl->hasBody())
    return false;
  return decl->getName() == "printf" ||
         (decl->getFirstDecl()->isImplicit() && decl->hasAttr<OverloadableAttr>());
}

OpenClCall::OpenClCall(FunctionEmitter &emitter, const CallExpr *call)
    : emitter(emitter), builder(emitter.builder), vectors(emitter), call(call),
      name(call->getDirectCallee()->getName()) {}

QualType OpenClCall::typeOf(unsigned argument) const {
  return getLaneType(call->getArg(argument)->getType());
}

QualType OpenClCall::pointeeOf(unsigned argument) const {
  return typeOf(argument)->getPointeeType().getUnqualifiedType();
}

mlir::Type OpenClCall::getResultType() {
  return emitter.returnedType(getLaneType(call->getType()));
}

Value OpenClCall::emit(const Place &result) {
  if (name == "printf")
    return emitter.emitPrint(call);
  if (findImageParameter(call->getDirectCallee()))
    emitter.refuseImage("a kernel cannot use images or samplers, as '" + name + "' does");
  for (const Expr *argument : call->arguments())
    arguments.push_back(vectors.emit(argument));
  Result lanes;
  for (auto family :
       {&OpenClCall::emitWorkItem, &OpenClCall::emitSynchronization, &OpenClCall::emitAtomic,
        &OpenClCall::emitTransfer, &OpenClCall::emitGroupCopy, &OpenClCall::emitConversion,
        &OpenClCall::emitSelection, &OpenClCall::emitGeometric, &OpenClCall::emitByLane})
    if (!lanes && !emitter.failed)
      lanes = (this->*family)();
  if (!lanes || emitter.failed)
    return emitter.refuse("a kernel cannot call '" + name + "', which is not in OpenCL C 1.2",
                          emitter.valueType(call));
  if (!call->getType()->isVectorType())
    return lanes->empty() ? Value() : lanes->front();
  vectors.store(*lanes, result);
  return {};
}

//===----------------------------------------------------------------------===//
// Threads
//===----------------------------------------------------------------------===//

Value OpenClCall::getVolume(StringRef size) {
  Value volume = emitWorkItemQuery(builder, size, 0);
  for (unsigned axis : {1, 2})
    volume = builder.arithmetic(Arithmetic::Mul, volume, emitWorkItemQuery(builder, size, axis));
  return volume;
}

Value OpenClCall::getRank() {
  Value rank = emitWorkItemQuery(builder, "get_local_id", 2);
  for (unsigned axis : {1, 0}) {
    rank = builder.arithmetic(Arithmetic::Mul, rank,
                              emitWorkItemQuery(builder, "get_local_size", axis));
    rank =
        builder.arithmetic(Arithmetic::Add, rank, emitWorkItemQuery(builder, "get_local_id", axis));
  }
  return rank;
}

OpenClCall::Result OpenClCall::emitWorkItem() {
  mlir::Type i32 = builder.getI32Type();
  if (name == "get_work_dim") {
    Value count = builder.constant(i32, 1), one = count;
    for (unsigned axis : {1, 2}) {
      Value isUsed = builder.compare(Relation::Greater,
                                     emitWorkItemQuery(builder, "get_global_size", axis), one);
      count = builder.select(isUsed, builder.constant(i32, axis + 1), count);
    }
    return Lanes{count};
  }
  if (!name.starts_with("get_") || arguments.size() != 1)
    return std::nullopt;
  Expr::EvalResult known;
  bool isKnown = call->getArg(0)->EvaluateAsInt(known, emitter.ast);
  // Past the third axis, an index is 0 and a size is 1.
  Value value = builder.constant(i32, name.ends_with("_size") || name.ends_with("_groups") ? 1 : 0);
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (isKnown && known.Val.getInt() != axis)
      continue;
    Value along = emitWorkItemQuery(builder, name, axis);
    if (!along)
      return std::nullopt;
    if (isKnown) {
      value = along;
      continue;
    }
    // A select would let PoCL 7.1 make one call with a variable axis, which it then cannot link.
    Value isChosen = builder.compare(Relation::Equal, arguments[0][0], builder.constant(i32, axis));
    Value change = builder.arithmetic(Arithmetic::Xor, along, value);
    change =
        builder.arithmetic(Arithmetic::And, change, builder.convert(isChosen, i32, Sign::Signed));
    value = builder.arithmetic(Arithmetic::Xor, value, change);
  }
  return Lanes{builder.convert(value, getResultType(), Sign::Signed)};
}

OpenClCall::Result OpenClCall::emitSynchronization() {
  constexpr int64_t kLocalFence = 1;
  if (name == "barrier" || name == "wait_group_events" ||
      (name == "work_group_barrier" && arguments.size() == 1)) {
    BarrierOp::create(builder, builder.getAttr<ScopeAttr>(Scope::Block));
  } else if (name.ends_with("mem_fence")) {
    Expr::EvalResult flags;
    bool isLocal =
        call->getArg(0)->EvaluateAsInt(flags, emitter.ast) && flags.Val.getInt() == kLocalFence;
    FenceOp::create(builder, Order::Sequential, isLocal ? Scope::Block : Scope::Grid);
  } else if (name != "prefetch") {
    return std::nullopt;
  }
  return Lanes();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

OpenClCall::Result OpenClCall::emitAtomic() {
  StringRef kind = name;
  if (!kind.consume_front("atomic_") && !kind.consume_front("atom_"))
    return std::nullopt;
  if (kind == "cmpxchg")
    return Lanes{CompareExchangeOp::create(builder, getResultType(), arguments[0][0],
                                           arguments[1][0], arguments[2][0], Order::Relaxed,
                                           Scope::Grid)};
  bool isUnsigned = call->getType()->isUnsignedIntegerType();
  std::optional<AtomicKind> update =
      symbolizeAtomicKind(llvm::StringSwitch<StringRef>(kind)
                              .Case("inc", "add")
                              .Case("dec", "sub")
                              .Case("xchg", "exchange")
                              .Case("min", isUnsigned ? "umin" : "min")
                              .Case("max", isUnsigned ? "umax" : "max")
                              .Case("exchange", "")
                              .Default(kind));
  if (!update)
    return std::nullopt;
  mlir::Type type = getResultType();
  Value amount = arguments.size() > 1 ? arguments[1][0] : builder.constant(type, 1);
  return Lanes{AtomicOp::create(builder, type, *update, arguments[0][0], amount, Order::Relaxed,
                                Scope::Grid)};
}

/// `vloadn` and `vstoren`, and their forms for `half`.
OpenClCall::Result OpenClCall::emitTransfer() {
  bool stores = name.starts_with("vstore");
  if (!stores && !name.starts_with("vload"))
    return std::nullopt;
  unsigned pointer = stores ? 2 : 1;
  QualType element = pointeeOf(pointer);
  int64_t count = countLanes(stores ? call->getArg(0)->getType() : call->getType());
  int64_t size = emitter.sizeOf(element);
  int64_t stride = count == 3 && name.contains("a_half") ? 4 : count;
  Value first = builder.element(arguments[pointer][0], arguments[pointer - 1][0], stride * size);
  Lanes lanes;
  for (int64_t lane = 0; lane < count; ++lane) {
    Place place{builder.offset(first, lane * size), element};
    if (stores)
      emitter.store(convertRounded(builder, arguments[0][lane], Sign::Signed,
                                   emitter.scalarType(element), Sign::Signed, parseRounding(name),
                                   /*saturates=*/false),
                    place);
    else
      lanes.push_back(builder.convert(emitter.load(place), getResultType()));
  }
  return lanes;
}

/// The group's threads share the copy at once. `wait_group_events` is then a barrier.
OpenClCall::Result OpenClCall::emitGroupCopy() {
  if (!name.starts_with("async_work_group_"))
    return std::nullopt;
  QualType element = pointeeOf(0);
  auto narrow = [&](unsigned argument) {
    return builder.convert(arguments[argument][0], builder.getI32Type());
  };
  Value count = narrow(2), stride = name.contains("strided") ? narrow(3) : Value();
  bool gathers = typeOf(0)->getPointeeType().getAddressSpace() == LangAS::opencl_local;
  Value threads = getVolume("get_local_size"), rank = getRank();
  Value rounded =
      builder.arithmetic(Arithmetic::Add, count, builder.arithmetic(Arithmetic::Sub, threads, 1));
  builder.repeat(builder.arithmetic(Arithmetic::Div, rounded, threads), [&](Value trip) {
    Value index = builder.arithmetic(Arithmetic::Add,
                                     builder.arithmetic(Arithmetic::Mul, trip, threads), rank);
    builder.when(builder.compare(Relation::Less, index, count), [&] {
      Value spaced = stride ? builder.arithmetic(Arithmetic::Mul, index, stride) : index;
      Place from = emitter.elementOf({arguments[1][0], element}, gathers ? spaced : index);
      emitter.copy(emitter.elementOf({arguments[0][0], element}, gathers ? index : spaced), from);
    });
  });
  return arguments.back();
}

} // namespace dcc
