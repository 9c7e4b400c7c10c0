#include "frontend/cpp/facts/Effects.h"
#include "frontend/cpp/Indices.h"
#include "frontend/cpp/opencl/Call.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dcc {

static constexpr unsigned kAnyEffect = ~0U;

StringRef getKernelHeaderName(const NamedDecl *decl) {
  const auto *space = decl ? dyn_cast<NamespaceDecl>(decl->getDeclContext()) : nullptr;
  if (!space || space->getName() != "dc" || !decl->getIdentifier() ||
      !decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation()))
    return "";
  return decl->getName();
}

const Expr *getAssigned(const Stmt *node) {
  if (const auto *binary = dyn_cast<BinaryOperator>(node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto *unary = dyn_cast<UnaryOperator>(node))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  const auto *call = dyn_cast<CXXOperatorCallExpr>(node);
  bool assigns = call && (call->isAssignmentOp() || call->getOperator() == OO_PlusPlus ||
                          call->getOperator() == OO_MinusMinus);
  return assigns ? call->getArg(0) : nullptr;
}

const VarDecl *getVariable(const Expr *place) {
  place = place->IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(place)) {
    bool leaves = member->isArrow() || member->getMemberDecl()->getType()->isReferenceType();
    return leaves ? nullptr : getVariable(member->getBase());
  }
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
    const Expr *array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? getVariable(array) : nullptr;
  }
  const auto *name = dyn_cast<DeclRefExpr>(place);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

static std::optional<unsigned> ofIntrinsic(StringRef name) {
  if (name.ends_with("barrier") || name.starts_with("shuffle") || name.starts_with("warp_") ||
      name == "ballot")
    return Synchronizes;
  if (name.starts_with("atomic_") || name == "fence" || name == "shared")
    return WritesMemory;
  return name == "thread_id" ? std::optional<unsigned>(ReadsThreadId) : std::nullopt;
}

unsigned EffectFinder::ofCall(const FunctionDecl *callee) {
  if (!callee)
    return kAnyEffect;
  if (auto [entry, isNew] = known.try_emplace(callee, kAnyEffect); !isNew)
    return entry->second;
  unsigned effects = 0;
  const FunctionDecl *definition = nullptr;
  if (std::optional<unsigned> intrinsic = ofIntrinsic(getKernelHeaderName(callee))) {
    effects = *intrinsic;
  } else if (isOpenClBuiltin(callee) &&
             (callee->getName().ends_with("barrier") || callee->getName().contains("group_")) &&
             !callee->getName().starts_with("get_")) {
    effects = Synchronizes;
  } else if (callee->hasBody(definition)) {
    effects = of(definition->getBody());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer *init : constructor->inits())
        effects |= of(init->getInit());
  } else if (!callee->isTrivial() && !callee->isNoReturn() && !callee->hasAttr<ConstAttr>() &&
             !callee->hasAttr<PureAttr>()) {
    effects = WritesMemory;
  }
  return known[callee] = effects & ~WritesVariable;
}

/// Whether `place` is in a variable that no caller can see.
static bool isPrivate(const Expr *place) {
  const VarDecl *variable = getVariable(place);
  const auto *function = variable ? dyn_cast<FunctionDecl>(variable->getDeclContext()) : nullptr;
  bool isCaptured = false;
  for (const Stmt *node = place; node && !isCaptured;
       node = node->children().empty() ? nullptr : *node->child_begin())
    if (const auto *name = dyn_cast<DeclRefExpr>(node))
      isCaptured = name->refersToEnclosingVariableOrCapture();
  return function && !isCaptured && !variable->getType()->isReferenceType();
}

unsigned EffectFinder::ofNodeAlone(const Stmt *node) {
  unsigned effects = 0;
  if (const Expr *place = getAssigned(node))
    effects = isPrivate(place) ? WritesVariable : WritesMemory;
  if (matchGlobalIndex(node))
    effects |= ReadsThreadId;
  if (const auto *call = dyn_cast<CallExpr>(node)) {
    effects |= ofCall(call->getDirectCallee());
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(node)) {
    effects |= ofCall(construction->getConstructor());
    if (construction->getType().isDestructedType())
      effects |= ofCall(construction->getConstructor()->getParent()->getDestructor());
  } else if (const auto *list = dyn_cast<InitListExpr>(node)) {
    if (!list->getType().isNull() && list->getType().isDestructedType())
      effects |= kAnyEffect;
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(node)) {
    effects |= of(argument->getExpr());
  } else if (const auto *init = dyn_cast<CXXDefaultInitExpr>(node)) {
    effects |= of(init->getExpr());
  } else if (const auto *member = dyn_cast<MemberExpr>(node)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (field && field->getName() != "x" && getKernelHeaderName(field->getParent()) == "index3")
      effects |= ReadsRows;
  }
  return effects;
}

unsigned EffectFinder::of(const Stmt *node) {
  if (!node)
    return 0;
  if (auto entry = known.find(node); entry != known.end())
    return entry->second;
  unsigned effects = ofNodeAlone(node);
  for (const Stmt *child : node->children())
    effects |= of(child);
  if (!isa<Expr>(node))
    known[node] = effects;
  return effects;
}

} // namespace dcc
