// Prvalues of class or array type, which are built in the place where they belong.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/opencl/Vectors.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using mlir::Value;

namespace dcc {

void FunctionEmitter::emitAggregate(const Expr *expr, const Place &result) {
  expr = unwrap(expr);
  At at(*this, expr->getExprLoc());
  if (expr->getType()->isExtVectorType()) {
    VectorEmitter vectors(*this);
    return vectors.store(vectors.emit(expr), result);
  }
  if (failed || emitComplexOperation(expr, result) || emitPolymorphic(expr, result))
    return;
  if (const auto *construction = dyn_cast<CXXConstructExpr>(expr)) {
    emitConstruction(construction, result);
  } else if (const auto *conversion = dyn_cast<CastExpr>(expr)) {
    emitAggregateCast(conversion, result);
  } else if (const auto *list = dyn_cast<InitListExpr>(expr)) {
    if (list->isStringLiteralInit())
      emitAggregate(list->getInit(0), result);
    else
      emitList(list->inits(), list->getArrayFiller(), list->getInitializedFieldInUnion(), result);
  } else if (const auto *list = dyn_cast<CXXParenListInitExpr>(expr)) {
    emitList(list->getInitExprs(), list->getArrayFiller(), list->getInitializedFieldInUnion(),
             result);
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(expr)) {
    for (auto [field, init] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      initialize(fieldOf(result, field), init);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expr)) {
    zero(result);
  } else if (const auto *literal = dyn_cast<StringLiteral>(expr)) {
    copy(result, emitString(literal));
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr)) {
    emitAggregate(literal->getInitializer(), result);
  } else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(expr)) {
    emitArrayLoop(loop, result);
  } else if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(expr)) {
    emitInitializerList(list, result);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(expr)) {
    SmallVector<Value> arguments{addressOf(result)};
    arguments.append(parameters);
    callFunction(inherited->getConstructor(), arguments);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(expr);
             binary && binary->getOpcode() == BO_Cmp) {
    emitThreeWayComparison(binary, result);
  } else if (binary && binary->getOpcode() == BO_Assign) {
    copy(result, emitRecordAssignment(binary));
  } else if (const auto *member = dyn_cast<MemberExpr>(expr)) {
    copy(result, emitMember(member));
  } else {
    refuseNode(expr);
  }
}

Place FunctionEmitter::emitRecordAssignment(const BinaryOperator *expr) {
  const auto *read = dyn_cast<ImplicitCastExpr>(unwrap(expr->getRHS()));
  Place source = read && read->getCastKind() == CK_LValueToRValue ? emitPlace(read->getSubExpr())
                                                                  : emitTemporary(expr->getRHS());
  Place target = emitPlace(expr->getLHS());
  copy(target, source);
  return target;
}

void FunctionEmitter::emitAggregateCast(const CastExpr *expr, const Place &result) {
  switch (expr->getCastKind()) {
  case CK_NoOp:
  case CK_AddressSpaceConversion:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return emitAggregate(expr->getSubExpr(), result);
  case CK_LValueToRValue:
    return copy(result, emitPlace(expr->getSubExpr()));
  case CK_LValueToRValueBitCast: {
    Place source = emitPlace(expr->getSubExpr());
    return copyBytes(result, source, sizeOf(result.type));
  }
  default:
    refuseNode(expr);
  }
}

void FunctionEmitter::emitRecordList(ArrayRef<Expr *> inits, const Place &result) {
  const RecordDecl *record = result.type->getAsRecordDecl();
  for (const CXXBaseSpecifier &base : getBases(record))
    initialize(baseOf(result, base), inits.consume_front());
  for (const FieldDecl *field : record->fields())
    if (!field->isUnnamedBitField() && !inits.empty())
      initialize(fieldOf(result, field), inits.consume_front());
}

void FunctionEmitter::emitList(ArrayRef<Expr *> inits, const Expr *filler,
                               const FieldDecl *unionField, const Place &result) {
  if (result.type->isRecordType()) {
    llvm::SaveAndRestore object(objectBeingInitialized, result.address);
    if (!result.type->isUnionType())
      emitRecordList(inits, result);
    else if (unionField && !inits.empty())
      initialize(fieldOf(result, unionField), inits.front());
    else
      zero(result);
    return;
  }
  for (auto [index, init] : llvm::enumerate(inits))
    initialize(elementOf(result, static_cast<int64_t>(index)), init);
  if (filler)
    forEachElement(result, std::ssize(inits), [&](Places elements) {
      fullExpression([&] { initialize(elements.front(), filler); });
    });
}

void FunctionEmitter::emitConstruction(const CXXConstructExpr *expr, const Place &result) {
  const CXXConstructorDecl *constructor = expr->getConstructor();
  bool doesNothing = constructor->isTrivial() && constructor->isDefaultConstructor();
  if (doesNothing && !expr->requiresZeroInitialization())
    return;
  if (result.type->isArrayType())
    return forEachElement(result, 0, [&](Places elements) {
      fullExpression([&] { emitConstruction(expr, elements.front()); });
    });
  if (expr->requiresZeroInitialization())
    zero(result);
  if (doesNothing)
    return;
  if (constructor->isTrivial())
    return copy(result, emitPlace(expr->getArg(0)));
  SmallVector<Value> arguments{addressOf(result)};
  emitArguments({expr->getArgs(), expr->getNumArgs()}, arguments);
  callFunction(constructor, arguments);
}

void FunctionEmitter::emitArrayLoop(const ArrayInitLoopExpr *expr, const Place &result) {
  bindOpaque(expr->getCommonExpr());
  const auto *element = dyn_cast<CXXConstructExpr>(unwrap(expr->getSubExpr()));
  if (!isAggregate(elementType(result.type)) || (element && element->getConstructor()->isTrivial()))
    return copy(result, places.lookup(expr->getCommonExpr()));
  Place first = elementOf(result, int64_t{0});
  Value count = builder.constant(builder.getI32Type(), expr->getArraySize().getSExtValue());
  builder.repeat(count, [&](Value index) {
    llvm::SaveAndRestore position(arrayInitIndex, index);
    fullExpression([&] { initialize(elementOf(first, index), expr->getSubExpr()); });
  });
}

/// Clang has checked that the class is a pointer followed by a length or an end pointer.
void FunctionEmitter::emitInitializerList(const CXXStdInitializerListExpr *expr,
                                          const Place &result) {
  Place array = emitPlace(expr->getSubExpr());
  int64_t count = ast.getAsConstantArrayType(expr->getSubExpr()->getType())->getSExtSize();
  store(array.address, fieldOf(result, 0U));
  Place extent = fieldOf(result, 1U);
  store(extent.type->isPointerType() ? elementOf(array, count).address
                                     : builder.constant(scalarType(extent.type), count),
        extent);
}

} // namespace dcc
