// The expressions that may give a place, a scalar or an aggregate, and the dispatch among those.
#include "frontend/cpp/FunctionEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// The operand that `expr` only stands for; else null.
static const Expr *wrappedBy(const Expr *expr) {
  if (const Expr *inner = expr->IgnoreParens(); inner != expr)
    return inner;
  if (const auto *constant = dyn_cast<ConstantExpr>(expr); constant && constant->hasAPValueResult())
    return nullptr;
  if (const auto *full = dyn_cast<FullExpr>(expr))
    return full->getSubExpr();
  // Whoever allocates a temporary destroys it, so the binding has nothing to add.
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expr))
    return bound->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expr))
    return argument->getExpr();
  if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(expr))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expr))
    return rewritten->getSemanticForm();
  if (const auto *indexing = dyn_cast<PackIndexingExpr>(expr))
    return indexing->getSelectedExpr();
  if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->isTransparent())
    return list->getInit(0);
  return nullptr;
}

const Expr *FunctionEmitter::unwrap(const Expr *expr) {
  while (const Expr *inner = wrappedBy(expr))
    expr = inner;
  return expr;
}

Value FunctionEmitter::emit(const Expr *expr, const Place &result) {
  if (expr->isGLValue())
    return addressOf(emitPlace(expr));
  if (!isAggregate(expr->getType()))
    return emitScalar(expr);
  emitAggregate(expr, result);
  return {};
}

void FunctionEmitter::emitIgnored(const Expr *expr) {
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(unwrap(expr));
      choice && choice->isGLValue()) {
    At at(*this, choice->getExprLoc());
    emitConditional(choice, {}, [&](const Expr *arm) {
      emitIgnored(arm);
      return Value();
    });
  } else if (expr->isGLValue()) {
    emitPlace(expr);
  } else if (const auto *assignment = dyn_cast<BinaryOperator>(unwrap(expr));
             assignment && assignment->getOpcode() == BO_Assign &&
             expr->getType()->isRecordType()) {
    At at(*this, assignment->getExprLoc());
    emitRecordAssignment(assignment);
  } else if (isAggregate(expr->getType())) {
    emitTemporary(expr);
  } else {
    emitScalar(expr);
  }
}

void FunctionEmitter::initialize(const Place &place, const Expr *init) {
  if (isAggregate(place.type))
    emitAggregate(init, place);
  else
    store(emit(init, {}), place);
}

void FunctionEmitter::bindOpaque(const OpaqueValueExpr *opaque) {
  const Expr *source = opaque->getSourceExpr();
  Place place = source->isGLValue() ? emitPlace(source) : emitTemporary(source);
  places[opaque] = place;
}

Value FunctionEmitter::emitConditional(const AbstractConditionalOperator *expr, mlir::Type type,
                                       llvm::function_ref<Value(const Expr *)> emitArm) {
  checkRegionDepth();
  auto arm = [&](bool condition) {
    const Expr *chosen = condition ? expr->getTrueExpr() : expr->getFalseExpr();
    if (failed || isa<CXXThrowExpr>(unwrap(chosen))) {
      At at(*this, chosen->getExprLoc());
      return refuseNode(unwrap(chosen), type);
    }
    return emitArm(chosen);
  };
  if (const auto *elvis = dyn_cast<BinaryConditionalOperator>(expr))
    bindOpaque(elvis->getOpaqueValue());
  else if (std::optional<bool> known = foldCondition(expr->getCond()))
    return arm(*known);
  return builder.choose(
      type, emitTruth(expr->getCond()), [&] { return arm(true); }, [&] { return arm(false); });
}

Value FunctionEmitter::emitPlacementNew(const CXXNewExpr *expr) {
  if (expr->isArray() || !expr->getOperatorNew()->isReservedGlobalPlacementOperator())
    return refuseNode(expr);
  Value address = emitScalar(expr->getPlacementArg(0));
  if (expr->hasInitializer())
    initialize({address, expr->getAllocatedType()}, expr->getInitializer());
  return address;
}

std::optional<Value> FunctionEmitter::emitPolymorphic(const Expr *expr, const Place &result) {
  if (const auto *call = dyn_cast<CallExpr>(expr))
    return emitCall(call, result);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(expr))
    return emitConditional(choice, valueType(expr),
                           [&](const Expr *arm) { return emit(arm, result); });
  if (const auto *block = dyn_cast<StmtExpr>(expr))
    return emitStatementExpression(block, result);
  if (const auto *comma = dyn_cast<BinaryOperator>(expr); comma && comma->isCommaOp()) {
    emitIgnored(comma->getLHS());
    return emit(comma->getRHS(), result);
  }
  if (const auto *init = dyn_cast<CXXDefaultInitExpr>(expr)) {
    llvm::SaveAndRestore object(thisPointer, objectBeingInitialized);
    return emit(init->getExpr(), result);
  }
  if (const auto *constant = dyn_cast<ConstantExpr>(expr)) {
    APValue value = constant->getAPValueResult();
    if (expr->isGLValue())
      return value.isLValue()
                 ? emitConstantAddress(value, ast.getLValueReferenceType(expr->getType()))
                 : emit(constant->getSubExpr(), result);
    if (!isAggregate(expr->getType()))
      return expr->getType()->isVoidType() ? Value() : emitConstant(value, expr->getType());
    copy(result, constantObject(expr, value, expr->getType()));
    return Value();
  }
  return std::nullopt;
}

} // namespace dcc
