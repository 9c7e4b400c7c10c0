// Clang's builtins, and the functions of the C and C++ libraries that have no body to compile.
#include "clang/Basic/Builtins.h"
#include "frontend/common/MathLibrary.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// What a library function that never returns has to say as a trap; empty for any other function.
static std::string describeFailure(const CallExpr *call, StringRef name) {
  if (name == "__assert_fail")
    if (const auto *text = dyn_cast<StringLiteral>(call->getArg(0)->IgnoreParenImpCasts()))
      return ("assertion failed: " + text->getBytes()).str();
  if (name.consume_front("__throw_"))
    return ("the standard library would throw " + name).str();
  return llvm::StringSwitch<const char *>(name)
      .Case("trap", "a trap was reached")
      .Case("unreachable", "unreachable code was reached")
      .Cases({"abort", "terminate"}, "abort was called")
      .Case("__glibcxx_assert_fail", "a precondition in the standard library does not hold")
      .Default("");
}

std::optional<Value> FunctionEmitter::emitBuiltin(const CallExpr *call, const Place &result) {
  const FunctionDecl *callee = call->getDirectCallee();
  unsigned id = callee->getBuiltinID();
  const FunctionDecl *definition = callee->getDefinition();
  bool isUsers = (id == 0 || definition) &&
                 !module.isInSystemHeader((definition ? definition : callee)->getLocation());
  if (!callee->getIdentifier() || isUsers)
    return std::nullopt;
  StringRef name = callee->getName();
  name.consume_front("__builtin_");
  if (call->getType()->isVoidType())
    if (std::string message = describeFailure(call, name); !message.empty()) {
      builder.trap(message);
      return Value();
    }

  switch (id) {
  case 0:
    return std::nullopt;
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
    return emit(call->getArg(0), {});
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BI__builtin_unpredictable:
  case Builtin::BI__builtin_assume_aligned:
  case Builtin::BI__builtin_prefetch: {
    Value value = emitScalar(call->getArg(0));
    for (const Expr *hint : llvm::drop_begin(call->arguments()))
      emitIgnored(hint);
    return value;
  }
  case Builtin::BI__builtin_assume:
    return Value();
  case Builtin::BI__builtin_operator_new:
  case Builtin::BI__builtin_operator_delete:
    return refuse("a kernel cannot use 'new' or 'delete'", valueType(call));
  case Builtin::BIprintf:
  case Builtin::BI__builtin_printf:
    return emitPrint(call);
  case Builtin::BI__builtin_fpclassify:
    return emitClassification(call);
  default:
    break;
  }
  if (name.ends_with("_overflow"))
    return emitOverflow(name.contains("add")   ? Arithmetic::Add
                        : name.contains("sub") ? Arithmetic::Sub
                                               : Arithmetic::Mul,
                        call);
  if (name == "memcpy" || name == "memmove")
    return emitMemoryCopy(call, name == "memmove");
  if (name == "memset")
    return emitMemorySet(call);
  if (name == "memcmp")
    return emitMemoryCompare(call);
  if (std::optional<Value> value = emitMathCall(name, call))
    return value;
  if (std::optional<Value> value = emitComplexBuiltin(name, call, result))
    return value;
  if (Value constant = fold(call))
    return constant;
  if (std::optional<Value> value = emitLibraryCall(name, call))
    return value;
  if (name == "strlen")
    return emitStringLength(call);
  if (id == Builtin::BI__builtin_constant_p)
    return builder.zero(valueType(call));
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Math
//===----------------------------------------------------------------------===//

/// Finds `name` with or without the suffix that gives its type: sinf, popcountll, bswap32.
static MathFunction findWithSuffix(StringRef name) {
  for (StringRef suffix : {"", "f", "l", "ll", "g", "s", "8", "16", "32", "64"})
    if (name.ends_with(suffix))
      if (MathFunction function = findMathFunction(name.drop_back(suffix.size())))
        return function;
  return nullptr;
}

std::optional<Value> FunctionEmitter::emitMathCall(StringRef name, const CallExpr *call) {
  MathFunction function = findWithSuffix(name);
  if (!function)
    return std::nullopt;
  SmallVector<Value> arguments = emitArguments(call);
  mlir::Type type = valueType(call);
  if (failed)
    return refuseNode(call, type);
  Value value = function(builder, arguments);
  if (!type)
    return Value();
  value = builder.convert(value, type, value.getType().isFloat() ? Sign::Signed : Sign::Unsigned);
  bool hasValueForZero = (name == "clzg" || name == "ctzg") && arguments.size() == 2;
  return hasValueForZero ? builder.select(builder.isNonZero(arguments[0]), value, arguments[1])
                         : value;
}

std::optional<Value> FunctionEmitter::emitLibraryCall(StringRef name, const CallExpr *call) {
  auto types = llvm::map_to_vector(call->arguments(), std::mem_fn(&Expr::getType));
  name.consume_back("f");
  const FunctionDecl *callee = module.findLibraryFunction(name, types);
  if (!callee)
    return std::nullopt;
  return callFunction(callee, emitArguments(call));
}

Value FunctionEmitter::emitClassification(const CallExpr *call) {
  // The results for NaN, infinite, normal, subnormal and zero, and then the number.
  SmallVector<Value> arguments = emitArguments(call);
  Value number = arguments.back();
  if (failed)
    return arguments.front();
  Value kind = builder.select(builder.isNonZero(number), arguments[3], arguments[4]);
  for (auto [index, test] : llvm::enumerate(std::array{"isnan", "isinf", "isnormal"}))
    kind = builder.select(findMathFunction(test)(builder, number), arguments[index], kind);
  return kind;
}

Value FunctionEmitter::emitOverflow(Arithmetic op, const CallExpr *call) {
  QualType type = call->getArg(2)->getType()->getPointeeType();
  auto emitOperand = [&](const Expr *operand) {
    QualType from = operand->getType();
    bool isSigned = signOf(from) == Sign::Signed, toSigned = signOf(type) == Sign::Signed;
    unsigned valueBits = ast.getIntWidth(from) - isSigned;
    if (Expr::EvalResult known;
        operand->EvaluateAsInt(known, ast) && !known.Val.getInt().isNegative()) {
      isSigned = false;
      valueBits = known.Val.getInt().getActiveBits();
    }
    if ((isSigned && !toSigned) || valueBits > ast.getIntWidth(type) - toSigned)
      refuse("in a kernel, the operands of an overflow builtin must fit in the result's type");
    return convert(emitScalar(operand), from, type);
  };
  Value lhs = emitOperand(call->getArg(0));
  Value rhs = emitOperand(call->getArg(1));
  auto [value, overflowed] = emitWithOverflow(builder, op, lhs, rhs, signOf(type));
  store(value, emitPointee(call->getArg(2)));
  return overflowed;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Place FunctionEmitter::emitUntypedPointee(const Expr *pointer) {
  while (pointer->getType()->isVoidPointerType()) {
    const auto *erasure = dyn_cast<CastExpr>(unwrap(pointer));
    if (!erasure || !llvm::is_contained({CK_BitCast, CK_NoOp}, erasure->getCastKind()))
      return {emitScalar(pointer), ast.UnsignedCharTy};
    pointer = erasure->getSubExpr();
  }
  const auto *address = dyn_cast<UnaryOperator>(unwrap(pointer));
  return address && address->getOpcode() == UO_AddrOf ? emitPlace(address->getSubExpr())
                                                      : emitPointee(pointer);
}

int64_t FunctionEmitter::knownFactor(const Expr *size) {
  if (Expr::EvalResult known; size->EvaluateAsInt(known, ast))
    return std::max<int64_t>(1, known.Val.getInt().extOrTrunc(64).getSExtValue());
  const auto *product = dyn_cast<BinaryOperator>(size->IgnoreParenImpCasts());
  if (!product || product->getOpcode() != BO_Mul)
    return 1;
  return std::max(knownFactor(product->getLHS()), knownFactor(product->getRHS()));
}

Value FunctionEmitter::emitCount(const Expr *size, QualType unit) {
  Value count = builder.arithmetic(Arithmetic::Div, emitScalar(size), sizeOf(unit));
  Expr::EvalResult known;
  bool isSmall = size->EvaluateAsInt(known, ast) && known.Val.getInt().isIntN(31);
  return isSmall ? builder.convert(count, builder.getI32Type()) : count;
}

QualType FunctionEmitter::unitOfCopy(const Place &to, const Place &from, int64_t bytes) {
  QualType element = ast.getBaseElementType(to.type);
  if (ast.hasSameUnqualifiedType(element, ast.getBaseElementType(from.type)) &&
      bytes % sizeOf(element) == 0)
    return element;
  if (hasPointers(to.type) || hasPointers(from.type))
    refuse("a kernel cannot treat a pointer as bytes");
  return pieceType(bytes | alignmentOf(to) | alignmentOf(from));
}

void FunctionEmitter::copyBytes(const Place &to, const Place &from, int64_t bytes) {
  QualType unit = unitOfCopy(to, from, bytes);
  mlir::Type type = returnedType(to.type);
  if (type && type.isIntOrFloat() && !type.isInteger(1) && !isAggregate(from.type) &&
      !from.type->hasBooleanRepresentation() && sizeOf(to.type) == bytes &&
      sizeOf(from.type) == bytes && !failed)
    return store(builder.bitcast(load(from), type), to);
  QualType run = arrayType(unit, bytes / sizeOf(unit));
  copy(partAt(to, 0, run), partAt(from, 0, run));
}

Value FunctionEmitter::emitMemoryCopy(const CallExpr *call, bool mayOverlap) {
  Place to = emitUntypedPointee(call->getArg(0));
  Place from = emitUntypedPointee(call->getArg(1));
  const Expr *size = call->getArg(2);
  if (Expr::EvalResult known;
      !mayOverlap && size->EvaluateAsInt(known, ast) && known.Val.getInt().isIntN(31)) {
    copyBytes(to, from, known.Val.getInt().getExtValue());
    return to.address;
  }
  QualType unit = unitOfCopy(to, from, knownFactor(size));
  Value count = emitCount(size, unit);
  Value backwards =
      mayOverlap ? builder.compare(Relation::Greater, to.address, from.address) : Value();
  builder.repeat(count, [&](Value index) {
    if (backwards) {
      Value fromEnd = builder.arithmetic(Arithmetic::Add, count, builder.invert(index));
      index = builder.select(backwards, fromEnd, index);
    }
    Place source = elementOf(partAt(from, 0, unit), index);
    copy(elementOf(partAt(to, 0, unit), index), source);
  });
  return to.address;
}

Value FunctionEmitter::emitMemorySet(const CallExpr *call) {
  Place to = emitUntypedPointee(call->getArg(0));
  int64_t factor = knownFactor(call->getArg(2));
  QualType element = ast.getBaseElementType(to.type);
  // Pointers can only be cleared, and one at a time.
  bool byElement = hasPointers(element);
  if (byElement && (foldCondition(call->getArg(1)).value_or(true) || factor % sizeOf(element) != 0))
    refuse("a kernel cannot treat a pointer as bytes");
  QualType unit = byElement ? element : pieceType(factor | alignmentOf(to));
  Value byte = builder.convert(emitScalar(call->getArg(1)), builder.getI8Type());
  builder.repeat(emitCount(call->getArg(2), unit), [&](Value index) {
    Place piece = elementOf(partAt(to, 0, unit), index);
    if (byElement)
      return zero(piece);
    Value wide = builder.convert(byte, scalarType(unit));
    store(builder.arithmetic(Arithmetic::Mul, wide, 0x0101010101010101), piece);
  });
  return to.address;
}

Value FunctionEmitter::emitMemoryCompare(const CallExpr *call) {
  Place lhs = emitUntypedPointee(call->getArg(0));
  Place rhs = emitUntypedPointee(call->getArg(1));
  if (hasPointers(lhs.type) || hasPointers(rhs.type))
    refuse("a kernel cannot treat a pointer as bytes");
  Place order = allocateTemporary(ast.IntTy);
  zero(order);
  builder.repeat(emitCount(call->getArg(2), ast.UnsignedCharTy), [&](Value index) {
    auto byteOf = [&](const Place &side) {
      return builder.convert(load(elementOf({side.address, ast.UnsignedCharTy}, index)),
                             builder.getI32Type());
    };
    Value left = byteOf(lhs);
    Value difference = builder.arithmetic(Arithmetic::Sub, left, byteOf(rhs));
    Value earlier = load(order);
    store(builder.select(builder.isNonZero(earlier), earlier, difference), order);
  });
  return load(order);
}

Value FunctionEmitter::emitStringLength(const CallExpr *call) {
  Place text = emitPointee(call->getArg(0));
  Place length = allocateTemporary(call->getType());
  zero(length);
  flow.loop([&] { return builder.isNonZero(load(elementOf(text, load(length)))); },
            [](ControlFlow::Target, ControlFlow::Target) {}, [&] { increment(length, true); });
  return load(length);
}

} // namespace dcc
