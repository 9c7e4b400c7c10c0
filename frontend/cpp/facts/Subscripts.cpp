#include "frontend/cpp/facts/Subscripts.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/Indices.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace dcc {

static bool isSubscriptCall(const Stmt *node) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(node);
  return call && call->getOperator() == OO_Subscript && call->getNumArgs() == 2;
}

void ExpressionRecorder::run() {
  for (const Stmt *part : parts)
    visit(part);
}

void ExpressionRecorder::visit(const Stmt *node) {
  if (!node)
    return;
  path.push_back(node);
  if (std::optional<unsigned> axis = matchGlobalIndex(node)) {
    threadIds.all.push_back(*axis == 0 ? facts.rangeOf(node) : source::RangeAttr());
    if (*axis == 0 && isTight(path.size() - 1))
      threadIds.tight.push_back(threadIds.all.back());
    return path.pop_back();
  }
  const auto *call = dyn_cast<CallExpr>(node);
  if (call && getKernelHeaderName(call->getDirectCallee()) == "thread_id")
    recordThreadId();
  else if (isSubscriptCall(node) && !getSpanElement(call->getArg(0)->getType()).isNull())
    recordSubscript(cast<CXXOperatorCallExpr>(node));
  else if (function->isTemplateInstantiation() &&
           (isSubscriptCall(node) || isa<ArraySubscriptExpr>(node)))
    recordSubscript(nullptr);

  // What has a body of its own is recorded apart, or not at all.
  bool isOpaque = isa<LambdaExpr, StmtExpr>(node);
  if ((isOpaque ? facts.effects.of(node) : facts.effects.ofNodeAlone(node)) & ReadsThreadId &&
      !(call && getKernelHeaderName(call->getDirectCallee()) == "thread_id"))
    threadIds.all.emplace_back();
  if (!isOpaque)
    for (const Stmt *child : node->children())
      visit(child);
  path.pop_back();
}

void ExpressionRecorder::recordThreadId() {
  size_t depth = path.size() - 1;
  while (depth > 0 && isa<MaterializeTemporaryExpr, ParenExpr>(path[depth - 1]))
    --depth;
  const auto *member = depth > 0 ? dyn_cast<MemberExpr>(path[depth - 1]) : nullptr;
  bool isAlongX = member && member->getMemberDecl()->getName() == "x";
  threadIds.all.push_back(isAlongX ? facts.rangeOf(member) : source::RangeAttr());
  if (isAlongX && isTight(depth - 1))
    threadIds.tight.push_back(threadIds.all.back());
}

bool ExpressionRecorder::isTight(size_t depth) const {
  while (depth-- > 0) {
    const Stmt *parent = path[depth];
    if (isa<ImplicitCastExpr, MaterializeTemporaryExpr, FullExpr, CXXConstructExpr>(parent))
      continue;
    if (const auto *call = dyn_cast<CXXOperatorCallExpr>(parent)) {
      bool isEnclosed = call->getOperator() == OO_Subscript || call->getOperator() == OO_Call;
      return !(isEnclosed || call->isAssignmentOp()) || call->getArg(0) == path[depth + 1];
    }
    return !getAssigned(parent) &&
           !isa<DeclStmt, ReturnStmt, ParenExpr, CallExpr, InitListExpr, CXXNamedCastExpr>(parent);
  }
  return false;
}

/// Whether `parent` names the same object as `child`, or a part of it.
static bool namesPartOf(const Stmt *parent, const Stmt *child) {
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(parent))
    return conversion->isGLValue() || conversion->getCastKind() == CK_ArrayToPointerDecay;
  if (const auto *member = dyn_cast<MemberExpr>(parent))
    return isa<FieldDecl>(member->getMemberDecl());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(parent))
    return element->getBase() == child;
  if (isSubscriptCall(parent))
    return cast<CallExpr>(parent)->getArg(0) == child && cast<Expr>(parent)->isGLValue();
  return isa<ParenExpr>(parent);
}

bool ExpressionRecorder::isRead(size_t depth) const {
  const auto *place = cast<Expr>(path[depth]);
  if (depth == 0 || !place->isGLValue())
    return false;
  const Stmt *user = path[depth - 1];
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(user))
    return conversion->getCastKind() == CK_LValueToRValue || isRead(depth - 1);
  if (isa<ConditionalOperator, ParenExpr>(user))
    return isRead(depth - 1);
  if (!place->getType().isConstQualified())
    return false;
  if (const auto *construction = dyn_cast<CXXConstructExpr>(user))
    return construction->getConstructor()->isCopyConstructor();
  // A temporary can stand in for a const reference, unless the call hands that back to be kept.
  const auto *call = dyn_cast<CallExpr>(user);
  return call && !getKernelHeaderName(call->getDirectCallee()).starts_with("atomic_") &&
         (getAssigned(call) || (call->isPRValue() && !call->getType()->isPointerType()) ||
          isRead(depth - 1));
}

static mlir::StringAttr spellZero(FactBuilder &facts, QualType type) {
  type = type.getUnqualifiedType();
  if (type->isBooleanType())
    return facts.getStringAttr("false");
  if (type->isBuiltinType() && !facts.ast.isPromotableIntegerType(type))
    return facts.getStringAttr("0");
  mlir::StringAttr name = facts.spell(type);
  if (name && type->isIntegralOrEnumerationType())
    return facts.getStringAttr("static_cast<" + name.getValue() + ">(0)");
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (name && record && record->hasTrivialDefaultConstructor())
    return facts.getStringAttr(name.getValue() + "{}");
  return {};
}

void ExpressionRecorder::recordRead(size_t depth, source::SubscriptOp op) {
  // A zero in a loop's header could keep the loop from ending.
  if (isa<ForStmt, WhileStmt, DoStmt>(statement) || !isRead(depth))
    return;
  const auto *read = cast<Expr>(path[depth]);
  op.setReadAttr(facts.rangeOf(read));
  op.setZeroAttr(spellZero(facts, read->getType()));
  op.setTight(isTight(depth));
  const auto *expr = dyn_cast<Expr>(statement);
  const auto *assignment = expr ? expr->IgnoreImplicit() : nullptr;
  const auto *binary = dyn_cast_if_present<BinaryOperator>(assignment);
  const auto *call = dyn_cast_if_present<CXXOperatorCallExpr>(assignment);
  if (!(binary && binary->getOpcode() == BO_Assign) && !(call && call->getOperator() == OO_Equal))
    return;
  const Expr *target = getAssigned(assignment);
  if (llvm::is_contained(path, target))
    return;
  bool isInSpan = isSubscriptCall(target->IgnoreParens());
  const VarDecl *variable =
      getVariable(isInSpan ? cast<CallExpr>(target->IgnoreParens())->getArg(0) : target);
  op.setNeeded(variable && !(isInSpan && isa<ParmVarDecl>(variable)));
}

bool ExpressionRecorder::isAlwaysRun() const {
  if (const auto *loop = dyn_cast<ForStmt>(statement); loop && loop->getInc() == path.front())
    return false;
  for (auto [parent, child] : llvm::zip(path, llvm::drop_begin(path))) {
    const auto *binary = dyn_cast<BinaryOperator>(parent);
    if (binary && (binary->isLogicalOp() || binary->isCommaOp()) && binary->getRHS() == child)
      return false;
    if (isa<AbstractConditionalOperator>(parent) && *parent->child_begin() != child)
      return false;
  }
  return !isa<DoStmt>(statement);
}

void ExpressionRecorder::findChanged(const Stmt *node) {
  auto change = [&](const Expr *place) {
    if (const VarDecl *variable = getVariable(place))
      changed->insert(variable);
  };
  if (const Expr *place = getAssigned(node))
    change(place);
  if (const auto *declarations = dyn_cast<DeclStmt>(node))
    changed->insert_range(declarations->decls());
  if (const auto *unary = dyn_cast<UnaryOperator>(node); unary && unary->getOpcode() == UO_AddrOf)
    change(unary->getSubExpr());
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(node))
    if (const CXXMethodDecl *method = call->getMethodDecl(); method && !method->isConst())
      change(call->getImplicitObjectArgument());
  if (isa<CallExpr, CXXConstructExpr>(node))
    for (const Stmt *child : node->children())
      if (const auto *argument = cast<Expr>(child);
          argument->isLValue() && !argument->getType().isConstQualified())
        change(argument);
}

/// Whether the span and the index come out the same before the statement as in it.
bool ExpressionRecorder::canComputeFirst(const CXXOperatorCallExpr *subscript) {
  if (!changed) {
    changed.emplace();
    bool isLoop = isa<ForStmt, WhileStmt, CXXForRangeStmt>(statement);
    for (const Stmt *part : isLoop ? ArrayRef(statement) : parts)
      forEachNode(part, [&](const Stmt *node) { findChanged(node); });
  }
  llvm::SmallPtrSet<const Decl *, 2> unstable;
  int uses = 0;
  forEachNode(subscript, [&](const Stmt *node) {
    if (const auto *name = dyn_cast<DeclRefExpr>(node);
        name && changed->contains(name->getDecl())) {
      unstable.insert(name->getDecl());
      ++uses;
    }
  });
  if (facts.effects.isPure(subscript->getArg(1)))
    return unstable.empty();
  // An index with effects moves out of the statement, where nothing else may use what it changes.
  forEachNode(statement, [&](const Stmt *node) {
    if (const auto *name = dyn_cast<DeclRefExpr>(node))
      uses -= unstable.contains(name->getDecl()) ? 1 : 0;
  });
  return isa<Expr>(statement) && uses == 0;
}

/// Null stands for a subscript of something else, which may be a span in another instance.
void ExpressionRecorder::recordSubscript(const CXXOperatorCallExpr *subscript) {
  size_t depth = path.size() - 1;
  SmallVector<mlir::Attribute> accesses;
  auto addAccess = [&](const Stmt *node) {
    if (const auto *expr = dyn_cast<Expr>(node))
      accesses.push_back(facts.module.locate(expr->getExprLoc()));
  };
  for (addAccess(path[depth]); depth > 0; --depth) {
    addAccess(path[depth - 1]);
    if (!namesPartOf(path[depth - 1], path[depth]))
      break;
  }
  accesses.erase(llvm::unique(accesses), accesses.end());
  auto op = facts.add<source::SubscriptOp>(cast<mlir::LocationAttr>(accesses.front()));
  op.setAccessesAttr(facts.getArrayAttr(accesses));
  op.setTarget(depth > 0 && getAssigned(path[depth - 1]) == path[depth]);
  if (!subscript || subscript->getRParenLoc().isMacroID() ||
      !facts.effects.isPure(subscript->getArg(0)))
    return;
  const Expr *index = subscript->getArg(1);
  op.setSpanAttr(facts.rangeOf(subscript->getArg(0)));
  op.setIndexAttr(facts.rangeOf(index));
  op.setPure(facts.effects.isPure(index));
  op.setLoose(isLoose(index, BO_Shr));
  op.setUnsignedIndex(index->getType()->isUnsignedIntegerType());
  op.setLeading(isAlwaysRun() && canComputeFirst(subscript));
  recordRead(depth, op);
}

bool isLoose(const Expr *expr, BinaryOperatorKind weakest) {
  expr = expr->IgnoreImplicit();
  // The kinds are in order of precedence.
  if (const auto *binary = dyn_cast<BinaryOperator>(expr))
    return binary->getOpcode() > weakest;
  const auto *call = dyn_cast<CXXOperatorCallExpr>(expr);
  return isa<AbstractConditionalOperator>(expr) || (call && call->isInfixBinaryOp());
}

} // namespace dcc
