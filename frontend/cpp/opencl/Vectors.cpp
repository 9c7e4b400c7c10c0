#include "frontend/cpp/opencl/Vectors.h"

using namespace clang;
using mlir::Value;

namespace dcc {

unsigned countLanes(QualType type) {
  const auto *vector = type->getAs<ExtVectorType>();
  return vector ? vector->getNumElements() : 1;
}

QualType getLaneType(QualType type) {
  const auto *vector = type->getAs<ExtVectorType>();
  return vector ? vector->getElementType() : type.getUnqualifiedType();
}

Lanes VectorEmitter::zeros(QualType type) {
  return Lanes(countLanes(type), builder.zero(emitter.scalarType(getLaneType(type))));
}

Value VectorEmitter::isMarked(Value lane) {
  return builder.compare(Relation::Less, lane, builder.zero(lane.getType()));
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

VectorEmitter::Places VectorEmitter::split(const Place &vector) {
  Places places;
  for (int64_t lane = 0; lane < countLanes(vector.type) && !emitter.failed; ++lane)
    places.push_back(emitter.elementOf(vector, lane));
  return places;
}

/// A lane has no address if it is the fourth of a vector of three, as in `.hi`.
VectorEmitter::Places VectorEmitter::emitPlaces(const Expr *expr) {
  const auto *swizzle = dyn_cast<ExtVectorElementExpr>(FunctionEmitter::unwrap(expr));
  if (!swizzle)
    return split(emitter.emitPlace(expr));
  Places all = swizzle->isArrow() ? split(emitter.emitPointee(swizzle->getBase()))
                                  : emitPlaces(swizzle->getBase());
  SmallVector<uint32_t> indices;
  swizzle->getEncodedElementAccess(indices);
  Places chosen;
  for (uint32_t index : indices)
    chosen.push_back(index < all.size() ? all[index] : Place{{}, getLaneType(expr->getType())});
  return chosen;
}

Place VectorEmitter::emitComponent(const ExtVectorElementExpr *expr) {
  if (!emitter.module.isOpenCl || expr->getType()->isVectorType())
    return {emitter.refuseNode(expr), expr->getType()};
  Place place = emitPlaces(expr).front();
  return place.address ? place : emitter.allocateTemporary(place.type);
}

Lanes VectorEmitter::load(const Places &places) {
  Lanes lanes;
  for (const Place &place : places)
    lanes.push_back(place.address ? emitter.load(place) : zeros(place.type).front());
  return lanes;
}

void VectorEmitter::store(const Lanes &lanes, const Place &vector) {
  for (auto [lane, place] : llvm::zip(lanes, split(vector)))
    emitter.store(lane, place);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Lanes VectorEmitter::emit(const Expr *expr) {
  // Clang does not convert the operand of `as_type` to a value.
  if (!expr->getType()->isExtVectorType())
    return {expr->isGLValue() ? emitter.emitRead(expr) : emitter.emitScalar(expr)};
  expr = FunctionEmitter::unwrap(expr);
  FunctionEmitter::At at(emitter, expr->getExprLoc());
  return emitOperation(expr);
}

Lanes VectorEmitter::emitOperation(const Expr *expr) {
  QualType type = expr->getType();
  if (!emitter.module.isOpenCl)
    emitter.refuse("a kernel cannot use the type " +
                   emitter.module.quote(type.getUnqualifiedType()));
  const auto *binary = dyn_cast<BinaryOperator>(expr);
  const auto *choice = dyn_cast<ConditionalOperator>(expr);
  Lanes lanes;
  if (emitter.failed || isa<ImplicitValueInitExpr>(expr)) {
    lanes = zeros(type);
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr)) {
    lanes = emit(literal->getInitializer());
  } else if (expr->isGLValue()) {
    lanes = load(emitPlaces(expr));
  } else if (const auto *swizzle = dyn_cast<ExtVectorElementExpr>(expr)) {
    lanes = emitSwizzle(swizzle);
  } else if (const auto *conversion = dyn_cast<CastExpr>(expr)) {
    lanes = emitCast(conversion);
  } else if (const auto *bits = dyn_cast<AsTypeExpr>(expr)) {
    lanes = reinterpret(bits->getSrcExpr(), type);
  } else if (const auto *list = dyn_cast<InitListExpr>(expr)) {
    lanes = emitList(list);
  } else if (const auto *unary = dyn_cast<UnaryOperator>(expr)) {
    lanes = emitUnary(unary);
  } else if (binary && !binary->isCommaOp()) {
    lanes = emitBinary(binary);
  } else if (choice && choice->getCond()->getType()->isVectorType()) {
    lanes = emitSelection(choice);
  } else if (const auto *member = dyn_cast<MemberExpr>(expr)) {
    lanes = load(split(emitter.emitMember(member)));
  } else {
    Place temporary = emitter.allocateTemporary(type);
    if (!emitter.emitPolymorphic(expr, temporary))
      emitter.refuseNode(expr);
    lanes = load(split(temporary));
  }
  if (lanes.size() != countLanes(type))
    emitter.refuseNode(expr);
  return emitter.failed ? zeros(type) : lanes;
}

Lanes VectorEmitter::emitSpread(const Expr *expr, QualType type) {
  Lanes lanes = emit(expr);
  Value first = lanes.front();
  lanes.resize(countLanes(type), first);
  return lanes;
}

Lanes VectorEmitter::emitSwizzle(const ExtVectorElementExpr *expr) {
  if (expr->isArrow())
    return load(emitPlaces(expr));
  Lanes all = emit(expr->getBase()), chosen;
  SmallVector<uint32_t> indices;
  expr->getEncodedElementAccess(indices);
  for (uint32_t index : indices)
    chosen.push_back(index < all.size() ? all[index] : builder.zero(all.front().getType()));
  return chosen;
}

Lanes VectorEmitter::emitList(const InitListExpr *list) {
  Lanes lanes;
  for (const Expr *init : list->inits())
    lanes.append(emit(init));
  lanes.resize(countLanes(list->getType()), zeros(list->getType()).front());
  return lanes;
}

Lanes VectorEmitter::emitCast(const CastExpr *expr) {
  const Expr *operand = expr->getSubExpr();
  if (expr->getCastKind() == CK_BitCast)
    return reinterpret(operand, expr->getType());
  Lanes lanes = emitSpread(operand, expr->getType());
  for (Value &lane : lanes)
    lane = emitter.convert(lane, getLaneType(operand->getType()), getLaneType(expr->getType()));
  return lanes;
}

/// The same bytes, as another type of the same size.
Lanes VectorEmitter::reinterpret(const Expr *operand, QualType type) {
  Lanes source = emit(operand);
  mlir::Type from = source.front().getType(), to = emitter.scalarType(getLaneType(type));
  if (!from.isIntOrFloat() || !to.isIntOrFloat())
    emitter.refuse("a kernel cannot convert between pointers and integers");
  if (emitter.failed)
    return {};
  source.resize(llvm::PowerOf2Ceil(source.size()), builder.zero(from));
  int64_t fromBits = from.getIntOrFloatBitWidth(), toBits = to.getIntOrFloatBitWidth();
  if (fromBits * std::ssize(source) < toBits * countLanes(type))
    return {};
  mlir::Type word = builder.getIntegerType(toBits);
  Lanes lanes;
  for (int64_t start = 0; start < toBits * countLanes(type); start += toBits) {
    Value whole;
    for (int64_t bit = start; bit < start + toBits; bit += fromBits) {
      Value piece = builder.bitcast(source[bit / fromBits], builder.getIntegerType(fromBits));
      piece = builder.convert(builder.arithmetic(Arithmetic::Shr, piece, bit % fromBits), word);
      piece = builder.arithmetic(Arithmetic::Shl, piece, bit - start);
      whole = whole ? builder.arithmetic(Arithmetic::Or, whole, piece) : piece;
    }
    lanes.push_back(builder.bitcast(whole, to));
  }
  return lanes;
}

//===----------------------------------------------------------------------===//
// Operators
//
// Lanes are not promoted, so they wrap. A truth is -1.
//===----------------------------------------------------------------------===//

Lanes VectorEmitter::emitUnary(const UnaryOperator *expr) {
  if (expr->isIncrementDecrementOp()) {
    Places places = emitPlaces(expr->getSubExpr());
    Lanes lanes = load(places);
    for (auto [lane, place] : llvm::zip(lanes, places)) {
      Value next = builder.arithmetic(Arithmetic::Add, lane, expr->isIncrementOp() ? 1 : -1);
      if (place.address)
        emitter.store(next, place);
      lane = expr->isPrefix() ? next : lane;
    }
    return lanes;
  }
  Lanes lanes = emit(expr->getSubExpr());
  mlir::Type result = emitter.scalarType(getLaneType(expr->getType()));
  for (Value &lane : lanes) {
    if (expr->getOpcode() == UO_Minus)
      lane = builder.negate(lane, Sign::Unsigned);
    else if (expr->getOpcode() == UO_Not)
      lane = builder.invert(lane);
    else if (expr->getOpcode() == UO_LNot)
      lane = builder.convert(builder.invert(builder.isNonZero(lane)), result, Sign::Signed);
    else if (expr->getOpcode() != UO_Plus)
      emitter.refuseNode(expr);
  }
  return lanes;
}

Value VectorEmitter::combine(BinaryOperatorKind kind, Value lhs, Value rhs, QualType operand,
                             QualType result) {
  auto widen = [&](Value truth) {
    return builder.convert(truth, emitter.scalarType(result), Sign::Signed);
  };
  if (BinaryOperator::isRelationalOp(kind) || BinaryOperator::isEqualityOp(kind))
    return widen(builder.compare(getRelation(kind), lhs, rhs, signOf(operand)));
  if (BinaryOperator::isLogicalOp(kind)) {
    Value first = builder.isNonZero(lhs);
    return widen(builder.arithmetic(kind == BO_LOr ? Arithmetic::Or : Arithmetic::And, first,
                                    builder.isNonZero(rhs)));
  }
  bool wraps = kind == BO_Add || kind == BO_Sub || kind == BO_Mul;
  return emitter.emitArithmetic(kind, lhs, rhs, wraps ? emitter.ast.UnsignedIntTy : operand);
}

Lanes VectorEmitter::emitBinary(const BinaryOperator *expr) {
  QualType type = expr->getType();
  BinaryOperatorKind kind = expr->getOpcode();
  Lanes lhs, rhs;
  Places targets;
  if (expr->isAssignmentOp()) {
    rhs = emitSpread(expr->getRHS(), type);
    targets = emitPlaces(expr->getLHS());
    if (kind != BO_Assign) {
      kind = BinaryOperator::getOpForCompoundAssignment(kind);
      lhs = load(targets);
    }
  } else {
    lhs = emitSpread(expr->getLHS(), type);
    rhs = emitSpread(expr->getRHS(), type);
  }
  if (emitter.failed)
    return {};
  for (auto [left, right] : llvm::zip(lhs, rhs))
    right = combine(kind, left, right, getLaneType(expr->getLHS()->getType()), getLaneType(type));
  for (auto [lane, target] : llvm::zip(rhs, targets))
    if (target.address)
      emitter.store(lane, target);
  return rhs;
}

Lanes VectorEmitter::emitSelection(const ConditionalOperator *expr) {
  Lanes lanes = emit(expr->getCond());
  Lanes ifTrue = emitSpread(expr->getTrueExpr(), expr->getType());
  Lanes ifFalse = emitSpread(expr->getFalseExpr(), expr->getType());
  for (auto [lane, yes, no] : llvm::zip(lanes, ifTrue, ifFalse))
    lane = builder.select(isMarked(lane), yes, no);
  return lanes;
}

} // namespace dcc
