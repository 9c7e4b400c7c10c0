// A function's entry and exit, and the lifetimes of its objects.
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// How deep statements and expressions may nest, together.
static constexpr int kMaxDepth = 10000;
/// How deep regions may nest in one function. Later passes recurse over them.
static constexpr int kMaxRegionDepth = 1000;

namespace {

/// Listens to a builder for as long as it lives.
struct OpCounter final : mlir::OpBuilder::Listener {
  OpCounter(mlir::OpBuilder &builder, std::function<void()> onExcess)
      : builder(builder), onExcess(std::move(onExcess)) {
    builder.setListener(this);
  }
  ~OpCounter() override { builder.setListener(nullptr); }

  void notifyOperationInserted(mlir::Operation *, mlir::OpBuilder::InsertPoint) override {
    if (++count == kMaxKernelOps + 1)
      onExcess();
  }

  mlir::OpBuilder &builder;
  std::function<void()> onExcess;
  int count = 0;
};

} // namespace

FunctionEmitter::FunctionEmitter(ModuleEmitter &module, Function &function)
    : module(module), ast(module.ast), function(function),
      builder(module.locate(function.decl->getLocation())), where(function.decl->getLocation()) {
  builder.setInsertionPointToEnd(&function.getEntry());
}

FunctionEmitter::At::At(FunctionEmitter &emitter, SourceLocation location)
    : emitter(emitter), outer(emitter.where), outerLoc(emitter.builder.getLoc()) {
  // A library's default argument or initialiser keeps the line of the user's code around it.
  const ModuleEmitter &module = emitter.module;
  if (location.isValid() &&
      (!module.isInSystemHeader(location) || module.isInSystemHeader(outer))) {
    emitter.where = location;
    emitter.builder.setLoc(module.locate(location));
  }
  if (++emitter.depth > kMaxDepth)
    emitter.refuse("statements and expressions nest more than " + Twine(kMaxDepth) + " deep");
}

FunctionEmitter::At::~At() {
  --emitter.depth;
  emitter.where = outer;
  emitter.builder.setLoc(outerLoc);
}

void FunctionEmitter::checkRegionDepth() {
  int regions = 0;
  for (mlir::Operation *op = builder.getInsertionBlock()->getParentOp(); op != function.op;
       op = op->getParentOp())
    ++regions;
  if (regions > kMaxRegionDepth)
    refuse("branches, loops and early exits nest more than " + Twine(kMaxRegionDepth) + " deep");
}

Value FunctionEmitter::refuse(const Twine &message, mlir::Type type) {
  if (!std::exchange(failed, true))
    module.error(function, where, message);
  return builder.poison(type ? type : builder.getPointerType());
}

Value FunctionEmitter::refuseImage(const Twine &message, mlir::Type type) {
  if (!std::exchange(failed, true))
    module.leaveOut(&function, where, message);
  return refuse(message, type);
}

Value FunctionEmitter::refuseNode(const Stmt *node, mlir::Type type) {
  if (isa<CXXThrowExpr, CXXTryStmt>(node))
    return refuse("a kernel cannot use exceptions", type);
  if (isa<CXXNewExpr, CXXDeleteExpr>(node))
    return refuse("a kernel cannot use 'new' or 'delete'", type);
  if (isa<AsmStmt>(node))
    return refuse("a kernel cannot use inline assembly", type);
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(node))
    return refuse("a kernel cannot use run-time type information", type);
  if (isa<CoroutineBodyStmt>(node))
    return refuse("a kernel cannot use coroutines", type);
  if (isa<AtomicExpr>(node))
    return refuse("a kernel cannot use the host's atomics; use dc::atomic_add and its kin", type);
  std::string kind = node->getStmtClassName();
  if (const auto *conversion = dyn_cast<CastExpr>(node))
    kind = conversion->getCastKindName();
  return refuse("a kernel cannot use this construct (" + kind + ")", type);
}

//===----------------------------------------------------------------------===//
// Entry and exit
//===----------------------------------------------------------------------===//

void FunctionEmitter::bindParameters(mlir::ValueRange arguments) {
  const FunctionDecl *decl = function.decl;
  auto next = arguments.begin();
  if (isAggregate(decl->getReturnType()))
    returnPlace = {*next++, decl->getReturnType()};
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  if (method && method->isImplicitObjectMemberFunction())
    thisPointer = objectBeingInitialized = *next++;
  parameters.assign(next, arguments.end());

  for (auto [parameter, value] : llvm::zip(decl->parameters(), parameters)) {
    At at(*this, parameter->getLocation());
    QualType type = parameter->getType();
    if (type->isReferenceType() || isAggregate(type)) {
      places[parameter] = {value, type.getNonReferenceType()};
    } else {
      places[parameter] = allocate(type, parameter->getName());
      builder.store(value, places[parameter].address);
    }
  }

  if (!method || !method->getParent()->isLambda() || method->getOverloadedOperator() != OO_Call)
    return;
  FieldDecl *capturedThis = nullptr;
  method->getParent()->getCaptureFields(captures, capturedThis);
  closure = {thisPointer, ast.getCanonicalTagType(method->getParent())};
  if (method->isExplicitObjectMemberFunction()) {
    closure.address = parameters.front();
    if (!ast.hasSameUnqualifiedType(closure.type, method->getFunctionObjectParameterType()))
      refuse("a kernel cannot call a lambda on an explicit object of another type");
  }
  if (capturedThis) {
    Place field = fieldOf(closure, capturedThis);
    thisPointer = field.type->isPointerType() ? load(field) : field.address;
  }
}

void FunctionEmitter::emitBody(mlir::ValueRange arguments) {
  const FunctionDecl *decl = function.decl;
  OpCounter counter(builder, [&] {
    refuse("'" + module.nameOf(decl) + "' has more than " + Twine(kMaxKernelOps) + " operations");
  });
  bindParameters(arguments);
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  if (method && method->isLambdaStaticInvoker())
    return forwardToLambda(method);

  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl))
    emitInitializers(constructor);
  returnTarget = flow.declareTarget();
  emitScoped(decl->getBody());
  flow.land(returnTarget);
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(decl))
    destroySubobjects(destructor);

  mlir::Type result = returnedType(decl->getReturnType());
  if (result && !returnValue)
    returnValue = returnPlace.address ? load(returnPlace) : builder.zero(result);
  builder.finish(returnValue);
}

/// The body of the function that a lambda with no captures converts to.
void FunctionEmitter::forwardToLambda(const CXXMethodDecl *invoker) {
  const CXXRecordDecl *lambda = invoker->getParent();
  const FunctionDecl *body = lambda->getLambdaCallOperator();
  if (FunctionTemplateDecl *generic = body->getDescribedFunctionTemplate()) {
    void *position = nullptr;
    body =
        generic->findSpecialization(invoker->getTemplateSpecializationArgs()->asArray(), position);
  }
  SmallVector<Value> arguments{allocate(ast.getCanonicalTagType(lambda)).address};
  arguments.append(parameters);
  builder.finish(callFunction(body, arguments, returnPlace));
}

void FunctionEmitter::emitInitializers(const CXXConstructorDecl *constructor) {
  const CXXRecordDecl *record = constructor->getParent();
  if (record->getNumVBases() != 0) {
    refuse("a kernel cannot use a virtual base class");
    return;
  }
  Place object{thisPointer, ast.getCanonicalTagType(record)};
  for (const CXXCtorInitializer *init : constructor->inits()) {
    At at(*this, init->getSourceLocation());
    Place part = object;
    if (init->isMemberInitializer()) {
      part = fieldOf(object, init->getMember());
    } else if (init->isIndirectMemberInitializer()) {
      for (const NamedDecl *link : init->getIndirectMember()->chain())
        part = fieldOf(part, cast<FieldDecl>(link));
    } else if (init->isBaseInitializer()) {
      for (const CXXBaseSpecifier &base : record->bases())
        if (ast.hasSameUnqualifiedType(base.getType(), QualType(init->getBaseClass(), 0)))
          part = baseOf(object, base);
    }
    fullExpression([&] { initialize(part, init->getInit()); });
  }
}

//===----------------------------------------------------------------------===//
// Lifetimes
//===----------------------------------------------------------------------===//

void FunctionEmitter::destroySubobjects(const CXXDestructorDecl *destructor) {
  const CXXRecordDecl *record = destructor->getParent();
  if (record->isUnion())
    return;
  Place object{thisPointer, ast.getCanonicalTagType(record)};
  SmallVector<const FieldDecl *> fields(record->fields());
  for (const FieldDecl *field : llvm::reverse(fields))
    if (field->getType().isDestructedType() && !field->isAnonymousStructOrUnion())
      destroy(fieldOf(object, field));
  for (const CXXBaseSpecifier &base : llvm::reverse(record->bases()))
    if (base.getType().isDestructedType())
      destroy(baseOf(object, base));
}

void FunctionEmitter::destroy(const Place &object) {
  if (failed || !object.type.isDestructedType())
    return;
  const ConstantArrayType *array = ast.getAsConstantArrayType(object.type);
  if (!array) {
    callFunction(object.type->getAsCXXRecordDecl()->getDestructor(), addressOf(object));
    return;
  }
  Value count = builder.constant(builder.getI32Type(), array->getSExtSize());
  builder.repeat(count, [&](Value index) {
    Value fromEnd = builder.arithmetic(Arithmetic::Sub, count, index);
    Value reversed = builder.arithmetic(Arithmetic::Sub, fromEnd, 1);
    destroy(elementOf(partAt(object, 0, array->getElementType()), reversed));
  });
}

void FunctionEmitter::fullExpression(llvm::function_ref<void()> body) {
  FullExpression expression{builder.getInsertionBlock(), {}};
  llvm::SaveAndRestore current(currentExpression, &expression);
  body();
  for (const auto &cleanup : llvm::reverse(expression.cleanups))
    cleanup();
}

Value FunctionEmitter::fullCondition(const Expr *condition) {
  Value result;
  fullExpression([&] { result = emitTruth(condition); });
  return result;
}

void FunctionEmitter::outsideConditionals(llvm::function_ref<void()> body) {
  mlir::OpBuilder::InsertionGuard guard(builder);
  mlir::Block *block = currentExpression->block;
  if (builder.getInsertionBlock() != block)
    builder.setInsertionPoint(
        block->findAncestorOpInBlock(*builder.getInsertionBlock()->getParentOp()));
  body();
}

Place FunctionEmitter::allocateTemporary(QualType type) {
  Place temporary;
  outsideConditionals([&] { temporary = allocate(type); });
  return temporary;
}

Place FunctionEmitter::emitTemporary(const Expr *expr, bool isExtended) {
  Place temporary = allocateTemporary(expr->getType());
  initialize(temporary, expr);
  if (!temporary.type.isDestructedType())
    return temporary;

  std::function<void()> cleanup = [this, temporary, location = where] {
    At at(*this, location);
    destroy(temporary);
  };
  if (builder.getInsertionBlock() != currentExpression->block) {
    Place exists = allocateTemporary(ast.BoolTy);
    outsideConditionals([&] { store(builder.boolean(false), exists); });
    store(builder.boolean(true), exists);
    cleanup = [this, exists, cleanup] { builder.when(load(exists), cleanup); };
  }
  if (isExtended)
    flow.atScopeExit(std::move(cleanup));
  else
    currentExpression->cleanups.push_back(std::move(cleanup));
  return temporary;
}

} // namespace dcc
