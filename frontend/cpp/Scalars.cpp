// Prvalues of scalar or void type.
#include "frontend/common/ThreadIndices.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/Indices.h"
#include "frontend/cpp/opencl/Vectors.h"

using namespace clang;
using mlir::Value;

namespace dcc {

Value FunctionEmitter::emitScalar(const Expr *expr) {
  expr = unwrap(expr);
  At at(*this, expr->getExprLoc());
  mlir::Type type = valueType(expr);
  if (failed)
    return refuseNode(expr, type);
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return emitCast(conversion);
  if (std::optional<Value> value = emitPolymorphic(expr, {}))
    return *value;
  if (const auto *unary = dyn_cast<UnaryOperator>(expr))
    return emitUnary(unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(expr))
    return emitBinary(binary);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(expr))
    return emitPlacementNew(allocation);
  if (isa<CXXThisExpr>(expr) && thisPointer)
    return thisPointer;
  if (isa<ArrayInitIndexExpr>(expr))
    return builder.convert(arrayInitIndex, type);
  if (isa<OpaqueValueExpr>(expr) && places.contains(expr))
    return load(places[expr]);
  if (const auto *member = dyn_cast<MemberExpr>(expr);
      member && isa<EnumConstantDecl>(member->getMemberDecl())) {
    emitIgnored(member->getBase());
    return emitConstant(APValue(cast<EnumConstantDecl>(member->getMemberDecl())->getInitVal()),
                        expr->getType());
  }
  if (isa<ExtVectorElementExpr, AsTypeExpr>(expr))
    return VectorEmitter(*this).emitOperation(expr).front();
  if (module.isOpenCl && isa<MemberExpr, ArraySubscriptExpr>(expr))
    return load(emitPlace(expr));
  if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->getNumInits() == 1)
    return emitScalar(list->getInit(0));
  if (!type && isa<CXXScalarValueInitExpr, InitListExpr>(expr))
    return {};
  // What is left has no operand to run: literals, enumerators, sizeof, traits and the like.
  if (Value constant = fold(expr))
    return constant;
  return refuseNode(expr, type);
}

Value FunctionEmitter::emitTruth(const Expr *condition) {
  Value value = emitScalar(condition);
  return value.getType().isInteger(1) ? value : builder.isNonZero(value);
}

Value FunctionEmitter::emitRead(const Expr *glvalue) {
  glvalue = unwrap(glvalue);
  At at(*this, glvalue->getExprLoc());
  // Choosing between values, not addresses, lets both variables live in registers.
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(glvalue))
    return emitConditional(choice, scalarType(glvalue->getType()),
                           [&](const Expr *arm) { return emitRead(arm); });
  if (const auto *same = dyn_cast<ImplicitCastExpr>(glvalue);
      same && same->getCastKind() == CK_NoOp && !same->getType().isVolatileQualified())
    return emitRead(same->getSubExpr());
  if (const auto *name = dyn_cast<DeclRefExpr>(glvalue);
      name && !places.contains(name->getDecl()) &&
      !(isa<VarDecl>(name->getDecl()) && isLaunchVariable(cast<VarDecl>(name->getDecl()))))
    if (Value constant = fold(name))
      return constant;
  return load(emitPlace(glvalue));
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

Value FunctionEmitter::convert(Value value, QualType from, QualType to) {
  mlir::Type type = scalarType(to);
  if (failed)
    return builder.poison(type);
  if (type.isInteger(1) && value.getType() != type)
    return builder.isNonZero(value);
  return builder.convert(value, type, signOf(from->isFloatingType() ? to : from));
}

Value FunctionEmitter::emitPointerCast(const CastExpr *expr) {
  const Expr *operand = expr->getSubExpr();
  Value pointer = emitScalar(operand);
  Place object{pointer, operand->getType()->getPointeeType()};
  Value adjusted = addressOf(followBases(object, expr, expr->getType()->getPointeeType()));
  if (adjusted == pointer || expr->getCastKind() == CK_UncheckedDerivedToBase ||
      isa<CXXThisExpr>(operand->IgnoreParenImpCasts()))
    return adjusted;
  return builder.select(builder.isNonZero(pointer), adjusted, pointer);
}

Value FunctionEmitter::emitCast(const CastExpr *expr) {
  const Expr *operand = expr->getSubExpr();
  QualType from = operand->getType(), to = expr->getType();
  switch (expr->getCastKind()) {
  case CK_LValueToRValue:
    return emitRead(operand);
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
    return emitScalar(operand);
  case CK_BooleanToSignedIntegral:
    return builder.convert(emitTruth(operand), scalarType(to), Sign::Signed);
  case CK_ToVoid:
    emitIgnored(operand);
    return {};
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
    return addressOf(emitPlace(operand));
  case CK_NullToPointer:
  case CK_ZeroToOCLOpaqueType:
    emitIgnored(operand);
    return builder.zero(scalarType(to));
  case CK_NullToMemberPointer:
    emitIgnored(operand);
    return builder.constant(scalarType(to), -1);
  case CK_MemberPointerToBoolean:
    return builder.isNonZero(builder.invert(emitScalar(operand)));
  case CK_BitCast:
    if (from->isFunctionPointerType() || to->isFunctionPointerType())
      return refuse("a kernel cannot change the type of a function pointer", scalarType(to));
    return emitScalar(operand);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return emitPointerCast(expr);
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    return refuse("a kernel cannot convert between pointers and integers", scalarType(to));
  case CK_LValueToRValueBitCast: {
    Place result = allocateTemporary(to);
    emitAggregateCast(expr, result);
    return load(result);
  }
  case CK_FloatingComplexToReal:
    return emitComplex(operand).real;
  case CK_FloatingCast:
    // The standard library writes constants as long double.
    if (ast.getTypeSize(from) > 64 || isa<FloatingLiteral>(operand))
      if (Value constant = fold(expr))
        return constant;
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return convert(emitScalar(operand), from, to);
  default:
    if (Value constant = fold(expr))
      return constant;
    return refuseNode(expr, valueType(expr));
  }
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

Value FunctionEmitter::advance(Value pointer, Value index, QualType pointerType, bool forward) {
  if (!forward)
    index = builder.negate(index, Sign::Signed);
  QualType pointee = pointerType->getPointeeType();
  return builder.element(pointer, index, pointee->isVoidType() ? 1 : sizeOf(pointee));
}

std::pair<Value, Value> FunctionEmitter::increment(const Place &place, bool up) {
  Value old = load(place), next;
  if (failed)
    return {old, old};
  // A type narrower than int is promoted, so it wraps.
  Sign sign = ast.isPromotableIntegerType(place.type) ? Sign::Unsigned : signOf(place.type);
  if (place.type->isPointerType())
    next = advance(old, builder.constant(builder.getI32Type(), up ? 1 : -1), place.type, true);
  else if (place.type->isBooleanType() && up)
    next = builder.boolean(true);
  else
    next = builder.arithmetic(Arithmetic::Add, old, up ? 1 : -1, sign);
  store(next, place);
  return {old, next};
}

Value FunctionEmitter::emitUnary(const UnaryOperator *expr) {
  const Expr *operand = expr->getSubExpr();
  switch (expr->getOpcode()) {
  case UO_PostInc:
  case UO_PostDec:
    return increment(emitPlace(operand), expr->isIncrementOp()).first;
  case UO_PreInc:
  case UO_PreDec:
    return increment(emitPlace(operand), expr->isIncrementOp()).second;
  case UO_AddrOf:
    if (!expr->getType()->isMemberPointerType())
      return addressOf(emitPlace(operand));
    if (Value offset = fold(expr))
      return offset;
    return refuseNode(expr, valueType(expr));
  case UO_Plus:
    return emitScalar(operand);
  case UO_Minus:
    return builder.negate(emitScalar(operand), signOf(expr->getType()));
  case UO_Not:
    return builder.invert(emitScalar(operand));
  case UO_LNot:
    return builder.convert(builder.invert(emitTruth(operand)), valueType(expr));
  case UO_Real:
    return emitComplex(operand).real;
  case UO_Imag:
    if (operand->getType()->isAnyComplexType())
      return emitComplex(operand).imaginary;
    [[fallthrough]];
  default:
    return refuseNode(expr, valueType(expr));
  }
}

Value FunctionEmitter::emitArithmetic(BinaryOperatorKind kind, Value lhs, Value rhs,
                                      QualType type) {
  static constexpr std::pair<BinaryOperatorKind, Arithmetic> kOperators[] = {
      {BO_Add, Arithmetic::Add}, {BO_Sub, Arithmetic::Sub}, {BO_Mul, Arithmetic::Mul},
      {BO_Div, Arithmetic::Div}, {BO_Rem, Arithmetic::Rem}, {BO_And, Arithmetic::And},
      {BO_Or, Arithmetic::Or},   {BO_Xor, Arithmetic::Xor}, {BO_Shl, Arithmetic::Shl},
      {BO_Shr, Arithmetic::Shr}};
  if (failed)
    return lhs;
  Arithmetic op =
      llvm::find_if(kOperators, [&](auto entry) { return entry.first == kind; })->second;
  // Only a shift's count can have another type.
  rhs = builder.convert(rhs, lhs.getType());
  if (!BinaryOperator::isShiftOp(kind) || !module.takesPointers())
    return builder.arithmetic(op, lhs, rhs, signOf(type));
  int64_t last = lhs.getType().getIntOrFloatBitWidth() - 1;
  if (module.isOpenCl)
    return builder.arithmetic(op, lhs, builder.arithmetic(Arithmetic::And, rhs, last),
                              signOf(type));
  // A GPU shifts every bit out, and CUDA C relies on that, as in `(1 << n) - 1`.
  Value count = builder.arithmetic(Arithmetic::Min, rhs, last);
  Value shifted = builder.arithmetic(op, lhs, count, signOf(type));
  if (op == Arithmetic::Shr && signOf(type) == Sign::Signed)
    return shifted;
  Value fits = builder.compare(Relation::LessOrEqual, rhs, builder.constant(rhs.getType(), last),
                               Sign::Unsigned);
  return builder.select(fits, shifted, builder.zero(lhs.getType()));
}

Value FunctionEmitter::emitPointerArithmetic(const BinaryOperator *expr) {
  const Expr *lhs = expr->getLHS(), *rhs = expr->getRHS();
  if (!lhs->getType()->isPointerType()) {
    Value index = emitIndex(lhs);
    return advance(emitScalar(rhs), index, rhs->getType(), true);
  }
  Value pointer = emitScalar(lhs);
  if (!rhs->getType()->isPointerType())
    return advance(pointer, emitIndex(rhs), lhs->getType(), expr->getOpcode() == BO_Add);
  Value bytes = builder.distance(pointer, emitScalar(rhs));
  return builder.arithmetic(Arithmetic::Div, bytes, sizeOf(lhs->getType()->getPointeeType()),
                            Sign::Signed);
}

Relation getRelation(BinaryOperatorKind kind) {
  static constexpr std::pair<BinaryOperatorKind, Relation> kRelations[] = {
      {BO_EQ, Relation::Equal},   {BO_NE, Relation::NotEqual},
      {BO_LT, Relation::Less},    {BO_LE, Relation::LessOrEqual},
      {BO_GT, Relation::Greater}, {BO_GE, Relation::GreaterOrEqual}};
  return llvm::find_if(kRelations, [&](auto entry) { return entry.first == kind; })->second;
}

Value FunctionEmitter::emitComparison(const BinaryOperator *expr) {
  if (expr->getLHS()->getType()->isAnyComplexType() ||
      expr->getRHS()->getType()->isAnyComplexType())
    return refuseNode(expr, builder.getI1Type());
  Value lhs = emitScalar(expr->getLHS());
  return builder.compare(getRelation(expr->getOpcode()), lhs, emitScalar(expr->getRHS()),
                         signOf(expr->getLHS()->getType()));
}

void FunctionEmitter::emitThreeWayComparison(const BinaryOperator *expr, const Place &result) {
  const ComparisonCategoryInfo &category = ast.CompCategories.getInfoForType(expr->getType());
  Value lhs = emitScalar(expr->getLHS());
  Value rhs = emitScalar(expr->getRHS());
  Place field = fieldOf(result, 0U);
  auto valueOf = [&](const ComparisonCategoryInfo::ValueInfo *outcome) {
    return builder.constant(scalarType(field.type), outcome->getIntValue().getExtValue());
  };
  Value order =
      valueOf(category.isPartial() ? category.getUnordered() : category.getEqualOrEquiv());
  auto unless = [&](Relation relation, const ComparisonCategoryInfo::ValueInfo *outcome) {
    Value holds = builder.compare(relation, lhs, rhs, signOf(expr->getLHS()->getType()));
    order = builder.select(holds, valueOf(outcome), order);
  };
  if (category.isPartial())
    unless(Relation::Equal, category.getEqualOrEquiv());
  unless(Relation::Less, category.getLess());
  unless(Relation::Greater, category.getGreater());
  store(order, field);
}

Value FunctionEmitter::emitBinary(const BinaryOperator *expr) {
  const Expr *lhs = expr->getLHS(), *rhs = expr->getRHS();
  if (expr->isLogicalOp()) {
    bool isOr = expr->getOpcode() == BO_LOr;
    auto undecided = [&] { return emitTruth(rhs); };
    auto decided = [&] { return builder.boolean(isOr); };
    Value first = emitTruth(lhs);
    return builder.convert(isOr ? builder.choose(builder.getI1Type(), first, decided, undecided)
                                : builder.choose(builder.getI1Type(), first, undecided, decided),
                           valueType(expr));
  }
  if (expr->isComparisonOp())
    return builder.convert(emitComparison(expr), valueType(expr));
  if (expr->isAssignmentOp())
    return emitAssignment(expr).second;
  if (expr->isPtrMemOp())
    return refuseNode(expr, valueType(expr));
  if (std::optional<unsigned> axis = module.isCuda ? matchGlobalIndex(expr) : std::nullopt)
    return builder.convert(findIndexFunction("thread_id")(builder, *axis), valueType(expr),
                           Sign::Signed);
  if (lhs->getType()->isPointerType() || rhs->getType()->isPointerType())
    return emitPointerArithmetic(expr);
  Value first = emitScalar(lhs);
  return emitArithmetic(expr->getOpcode(), first, emitScalar(rhs), expr->getType());
}

std::pair<Place, Value> FunctionEmitter::emitAssignment(const BinaryOperator *expr) {
  const auto *compound = dyn_cast<CompoundAssignOperator>(expr);
  QualType type = expr->getLHS()->getType();
  QualType computation = compound ? compound->getComputationResultType() : type;
  if (isAggregate(computation)) {
    Value nothing = refuseNode(expr);
    return {{nothing, type}, nothing};
  }
  bool advances = compound && type->isPointerType();
  Value value = advances ? emitIndex(expr->getRHS()) : emitScalar(expr->getRHS());
  Place place = emitPlace(expr->getLHS());
  if (compound) {
    BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(expr->getOpcode());
    Value old = load(place);
    if (advances) {
      value = advance(old, value, type, kind == BO_Add);
    } else {
      value = emitArithmetic(kind, convert(old, type, computation), value, computation);
      value = convert(value, computation, type);
    }
  }
  store(value, place);
  return {place, place.bitField && expr->isPRValue() ? load(place) : value};
}

} // namespace dcc
