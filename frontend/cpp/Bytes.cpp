// The functions that treat objects as bytes: `memcpy` and its kin.
#include "frontend/cpp/FunctionEmitter.h"

using namespace clang;
using mlir::Value;

namespace dcc {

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
