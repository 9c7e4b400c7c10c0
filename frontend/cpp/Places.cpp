// Glvalues: the expressions that name an object.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/Indices.h"
#include "frontend/cpp/opencl/Vectors.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using mlir::Value;

namespace dcc {

Place FunctionEmitter::emitPlace(const Expr *expr) {
  expr = unwrap(expr);
  At at(*this, expr->getExprLoc());
  QualType type = expr->getType();
  if (failed)
    return {refuseNode(expr), type};
  if (const auto *name = dyn_cast<DeclRefExpr>(expr))
    return emitName(name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return emitMember(member);
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expr))
    return emitSubscript(subscript);
  // C takes a member of a value with no temporary in between.
  if (module.isOpenCl && expr->isPRValue() && isAggregate(type))
    return emitTemporary(expr);
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr); literal && module.isOpenCl)
    return emitTemporary(literal->getInitializer());
  if (const auto *component = dyn_cast<ExtVectorElementExpr>(expr))
    return VectorEmitter(*this).emitComponent(component);
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return emitPlaceCast(conversion);
  if (const auto *unary = dyn_cast<UnaryOperator>(expr))
    return emitPlaceOperator(unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(expr))
    return emitPlaceOperator(binary);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(expr))
    return emitTemporary(temporary->getSubExpr(),
                         temporary->getStorageDuration() != SD_FullExpression);
  if (const auto *literal = dyn_cast<StringLiteral>(expr))
    return emitString(literal);
  if (const auto *predefined = dyn_cast<PredefinedExpr>(expr))
    return emitString(predefined->getFunctionName());
  if (isa<OpaqueValueExpr>(expr) && places.contains(expr))
    return places[expr];
  if (std::optional<Value> address = emitPolymorphic(expr, {}))
    return {*address, type};
  return {refuseNode(expr), type};
}

Place FunctionEmitter::emitName(const ValueDecl *decl) {
  if (auto local = places.find(decl); local != places.end())
    return local->second;
  if (const FieldDecl *capture = captures.lookup(decl))
    return referent(fieldOf(closure, capture));
  if (const auto *variable = dyn_cast<VarDecl>(decl)) {
    std::optional<Place> provided = emitLaunchVariable(variable);
    return provided ? *provided : emitGlobal(variable);
  }
  if (const auto *binding = dyn_cast<BindingDecl>(decl))
    return emitPlace(binding->getBinding());
  if (const auto *callee = dyn_cast<FunctionDecl>(decl))
    return {functionPointer(callee), decl->getType()};
  if (const auto *object = dyn_cast<TemplateParamObjectDecl>(decl))
    return constantObject(object, object->getValue(), object->getType());
  return {refuse("a kernel cannot use '" + module.nameOf(decl) + "'"), decl->getType()};
}

std::optional<Place> FunctionEmitter::emitLaunchVariable(const VarDecl *variable) {
  QualType type = variable->getType();
  if (SmallVector<Value, 3> indices = emitIndexVariable(builder, variable); !indices.empty()) {
    Place object = allocateTemporary(type);
    for (auto [axis, index] : llvm::enumerate(indices))
      store(index, fieldOf(object, static_cast<unsigned>(axis)));
    return object;
  }
  if (!isLaunchVariable(variable))
    return std::nullopt;
  if (isSharedVariable(variable) && hasPointers(ast.getBaseElementType(type)))
    return Place{
        refuse("shared memory cannot hold pointers, but " + module.quote(type) + " has one"), type};
  return Place{module.getStatic(function, variable), type};
}

Place FunctionEmitter::emitPointee(const Expr *pointer) {
  const auto *decay = dyn_cast<ImplicitCastExpr>(unwrap(pointer));
  if (!decay || decay->getCastKind() != CK_ArrayToPointerDecay)
    return {emitScalar(pointer), pointer->getType()->getPointeeType()};
  return partAt(emitPlace(decay->getSubExpr()), 0, pointer->getType()->getPointeeType());
}

Place FunctionEmitter::emitMember(const MemberExpr *expr) {
  const auto *field = dyn_cast<FieldDecl>(expr->getMemberDecl());
  if (!field) {
    emitIgnored(expr->getBase());
    return emitName(expr->getMemberDecl());
  }
  const Expr *base = expr->getBase();
  return referent(fieldOf(expr->isArrow() ? emitPointee(base) : emitPlace(base), field));
}

Value FunctionEmitter::emitIndex(const Expr *index) {
  auto fitsInInt = [&](QualType type) {
    return type->isIntegralOrEnumerationType() &&
           ast.getIntWidth(type) + (signOf(type) == Sign::Unsigned) <= 32;
  };
  // An int keeps its meaning as an index when it is widened, even to an unsigned type.
  const auto *widening = dyn_cast<ImplicitCastExpr>(unwrap(index));
  if (widening && widening->getCastKind() == CK_IntegralCast &&
      ast.getIntWidth(index->getType()) == 64 && fitsInInt(widening->getSubExpr()->getType()))
    index = widening->getSubExpr();
  Value value = emitScalar(index);
  return builder.convert(value, builder.getIntegerType(fitsInInt(index->getType()) ? 32 : 64),
                         signOf(index->getType()));
}

Place FunctionEmitter::emitSubscript(const ArraySubscriptExpr *expr) {
  if (expr->getBase()->getType()->isExtVectorType() && module.isOpenCl) {
    Place first = elementOf(emitPlace(expr->getBase()), int64_t{0});
    return elementOf(first, emitIndex(expr->getIdx()));
  }
  if (!expr->getBase()->getType()->isPointerType())
    return {refuse("a kernel cannot use the type " + module.quote(expr->getBase()->getType())),
            expr->getType()};
  Value index = expr->getIdx() == expr->getLHS() ? emitIndex(expr->getIdx()) : Value();
  Place first = emitPointee(expr->getBase());
  return elementOf(first, index ? index : emitIndex(expr->getIdx()));
}

Place FunctionEmitter::followBases(Place object, const CastExpr *expr, QualType type) {
  if (expr->getCastKind() != CK_BaseToDerived) {
    for (const CXXBaseSpecifier *base : expr->path())
      object = baseOf(object, *base);
    return object;
  }
  CharUnits offset;
  const CXXRecordDecl *derived = type->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *step : expr->path()) {
    const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    offset += ast.getASTRecordLayout(derived).getBaseClassOffset(base);
    derived = base;
  }
  return {builder.offset(object.address, -offset.getQuantity()), type};
}

Place FunctionEmitter::emitPlaceCast(const CastExpr *expr) {
  switch (expr->getCastKind()) {
  case CK_NoOp:
  case CK_AddressSpaceConversion:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion: {
    Place place = emitPlace(expr->getSubExpr());
    if (expr->getType().isVolatileQualified())
      place.type.addVolatile();
    return place;
  }
  case CK_LValueBitCast:
    return {addressOf(emitPlace(expr->getSubExpr())), expr->getType()};
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return followBases(emitPlace(expr->getSubExpr()), expr, expr->getType());
  default:
    return {refuseNode(expr), expr->getType()};
  }
}

Place FunctionEmitter::emitPlaceOperator(const UnaryOperator *expr) {
  if (expr->getOpcode() == UO_Deref)
    return emitPointee(expr->getSubExpr());
  Place operand = emitPlace(expr->getSubExpr());
  if (expr->isIncrementDecrementOp()) {
    increment(operand, expr->isIncrementOp());
    return operand;
  }
  if (operand.type->isAnyComplexType())
    return partOfComplex(operand, expr->getOpcode() == UO_Imag);
  return {refuseNode(expr), expr->getType()};
}

Place FunctionEmitter::emitPlaceOperator(const BinaryOperator *expr) {
  const Expr *lhs = expr->getLHS(), *rhs = expr->getRHS();
  if (expr->isCommaOp()) {
    emitIgnored(lhs);
    return emitPlace(rhs);
  }
  if (expr->isPtrMemOp()) {
    Place object = expr->getOpcode() == BO_PtrMemI ? emitPointee(lhs) : emitPlace(lhs);
    Place member = partAt(object, 0, expr->getType());
    member.address = builder.element(member.address, emitScalar(rhs), 1);
    return member;
  }
  if (lhs->getType()->isAnyComplexType())
    return emitComplexAssignment(expr);
  return emitAssignment(expr).first;
}

} // namespace dcc
