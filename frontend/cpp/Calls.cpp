// Calls to functions, methods, overloaded operators and function pointers.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/opencl/Call.h"

using namespace clang;
using mlir::Value;

namespace dcc {

static ArrayRef<const Expr *> argumentsOf(const CallExpr *call) {
  return {call->getArgs(), call->getNumArgs()};
}

/// An assignment evaluates its right side first, even when it is overloaded.
static bool isAssignment(const CallExpr *call) {
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(call);
  return overloaded && overloaded->isAssignmentOp();
}

static mlir::FunctionType signatureOf(CodeBuilder &builder, mlir::ValueRange operands,
                                      mlir::Type result) {
  return builder.getFunctionType(operands.getTypes(), ArrayRef(&result, result ? 1 : 0));
}

mlir::Type FunctionEmitter::returnedType(QualType type) {
  return type->isVoidType() || isAggregate(type) ? mlir::Type() : scalarType(type);
}

const FunctionDecl *FunctionEmitter::definitionOf(const FunctionDecl *callee) {
  const FunctionDecl *definition = nullptr;
  if (!callee->hasBody(definition))
    refuse("a kernel cannot call '" + module.nameOf(callee) + "', which has no body here");
  return failed ? nullptr : definition;
}

Value FunctionEmitter::functionPointer(const FunctionDecl *decl) {
  // An intrinsic exists only at its calls.
  if (isInKernelHeader(decl))
    refuse("a kernel cannot take the address of '" + module.nameOf(decl) +
           "'; wrap it in a lambda");
  const FunctionDecl *definition = definitionOf(decl);
  return builder.constant(builder.getI64Type(),
                          definition ? module.getFunctionNumber(definition) : 0);
}

void FunctionEmitter::emitArguments(ArrayRef<const Expr *> exprs, SmallVectorImpl<Value> &values,
                                    bool lastFirst) {
  size_t first = values.size();
  values.resize(first + exprs.size());
  for (size_t step = 0; step < exprs.size(); ++step) {
    size_t index = lastFirst ? exprs.size() - 1 - step : step;
    const Expr *expr = exprs[index];
    bool isCopy = expr->isPRValue() && isAggregate(expr->getType());
    values[first + index] = isCopy ? emitTemporary(expr).address : emit(expr, {});
  }
}

SmallVector<Value> FunctionEmitter::emitArguments(const CallExpr *call) {
  SmallVector<Value> values;
  emitArguments(argumentsOf(call), values);
  return values;
}

Value FunctionEmitter::callFunction(const FunctionDecl *callee, ArrayRef<Value> arguments,
                                    const Place &result) {
  mlir::Type returned = returnedType(callee->getReturnType());
  SmallVector<Value> operands;
  if (isAggregate(callee->getReturnType()))
    operands.push_back(addressOf(result));
  // C variable arguments are dropped: `va_arg` is refused, so nothing can read them.
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  bool hasThis = method && method->isImplicitObjectMemberFunction();
  llvm::append_range(operands, arguments.take_front(hasThis + callee->getNumParams()));
  const FunctionDecl *definition = definitionOf(callee);
  if (!definition)
    return returned ? builder.poison(returned) : Value();
  return builder.call(
      module.require(definition, signatureOf(builder, operands, returned), function, where),
      operands);
}

Value FunctionEmitter::emitIndirectCall(const CallExpr *call, const Place &result) {
  QualType pointer = call->getCallee()->getType();
  if (!pointer->isFunctionPointerType())
    return refuse("a kernel cannot call through a pointer to a member function", valueType(call));
  SmallVector<Value> operands{emitScalar(call->getCallee())};
  if (call->isPRValue() && isAggregate(call->getType()))
    operands.push_back(addressOf(result));
  emitArguments(argumentsOf(call), operands);
  if (pointer->getPointeeType()->castAs<FunctionProtoType>()->isVariadic())
    refuse("a kernel cannot pass C variable arguments through a function pointer");
  if (failed)
    return refuseNode(call, valueType(call));
  mlir::FunctionType type = signatureOf(builder, operands, valueType(call));
  return builder.call(module.requireDispatcher(pointer->getPointeeType(), type, function, where),
                      operands);
}

Value FunctionEmitter::emitMethodCall(const CallExpr *call, const CXXMethodDecl *method,
                                      const Place &result) {
  const auto *member = isa<CXXOperatorCallExpr>(call)
                           ? nullptr
                           : dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens());
  if (!member && !isa<CXXOperatorCallExpr>(call))
    return emitIndirectCall(call, result);
  if (method->isVirtual() && !(member && member->hasQualifier()))
    return refuse("a kernel cannot make a virtual call to '" + module.nameOf(method) + "'",
                  valueType(call));

  ArrayRef<const Expr *> exprs = argumentsOf(call);
  const Expr *objectExpr = member ? member->getBase() : exprs.consume_front();
  auto emitObject = [&] {
    return member && member->isArrow() ? emitPointee(objectExpr) : emitPlace(objectExpr);
  };
  Place object = isAssignment(call) ? Place() : emitObject();

  if (method->isTrivial() && isa<CXXDestructorDecl>(method))
    return {};
  if (method->isTrivial() &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    Place source = emitPlace(exprs.front());
    object = object.address ? object : emitObject();
    copy(object, source);
    return object.address;
  }
  SmallVector<Value> arguments(1);
  emitArguments(exprs, arguments);
  arguments.front() = addressOf(object.address ? object : emitObject());
  return callFunction(method, arguments, result);
}

Value FunctionEmitter::emitCall(const CallExpr *call, const Place &result) {
  const Expr *calleeExpr = call->getCallee()->IgnoreParenImpCasts();
  if (const auto *destructor = dyn_cast<CXXPseudoDestructorExpr>(calleeExpr)) {
    emitIgnored(destructor->getBase());
    return {};
  }
  const FunctionDecl *callee = call->getDirectCallee();
  if (!callee)
    return emitIndirectCall(call, result);
  if (module.isCuda && hasMark(callee, "cuda::global"))
    return refuse("a kernel cannot launch another kernel", valueType(call));
  if (module.isCuda && hasMark(callee, "cuda::texture"))
    return refuseImage("a kernel cannot use textures or surfaces, as '" + callee->getName() +
                           "' does",
                       valueType(call));
  if (isOpenClBuiltin(callee))
    return OpenClCall(*this, call).emit(result);
  // Folding also lets a kernel use a recursive constexpr function on constants.
  if (callee->isConstexpr() && call->isPRValue() && call->getType()->isArithmeticType())
    if (Value constant = fold(call))
      return constant;

  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  if (method && method->isImplicitObjectMemberFunction())
    return emitMethodCall(call, method, result);
  if (std::optional<Value> value = emitIntrinsic(call, result))
    return *value;
  if (std::optional<Value> value = emitBuiltin(call, result))
    return *value;

  // A static member's object is evaluated, and not passed.
  ArrayRef<const Expr *> exprs = argumentsOf(call);
  if (const auto *member = dyn_cast<MemberExpr>(calleeExpr))
    emitIgnored(member->getBase());
  else if (method && method->isStatic() && isa<CXXOperatorCallExpr>(call))
    emitIgnored(exprs.consume_front());
  SmallVector<Value> arguments;
  if (definitionOf(callee))
    emitArguments(exprs, arguments, isAssignment(call));
  return callFunction(callee, arguments, result);
}

} // namespace dcc
