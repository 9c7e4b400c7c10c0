// Tells whether a parameter that is a standard container could be a span.
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/facts/Facts.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace dcc {

using Range = FactBuilder::Range;

/// Whether a span would do for this use of a container.
static bool suitsSpan(const ParentMap &parents, const Stmt *use) {
  const Stmt *user = parents.getParentIgnoreParenImpCasts(const_cast<Stmt *>(use));
  if (const auto *call = dyn_cast_if_present<CXXOperatorCallExpr>(user))
    return call->getOperator() == OO_Subscript;
  if (const auto *declarations = dyn_cast_if_present<DeclStmt>(user))
    return declarations->isSingleDecl() && declarations->getSingleDecl()->isImplicit();
  const auto *member = dyn_cast_if_present<MemberExpr>(user);
  if (!member)
    return false;
  std::string name = member->getMemberDecl()->getNameAsString();
  // A span's size is an int, which must not meet a size_t where a type is deduced or braced.
  if (name == "size")
    return !isa_and_present<MaterializeTemporaryExpr, InitListExpr>(
        parents.getParentIgnoreParenImpCasts(const_cast<Stmt *>(parents.getParent(member))));
  return name == "empty" || name == "front" || name == "back";
}

static QualType getContainerElement(const FactBuilder &facts, QualType type) {
  type = type.getNonReferenceType();
  if (const TemplateArgumentList *span = argumentsIfInstanceOf(type, "std::span"))
    return span->get(0).getAsType();
  const TemplateArgumentList *vector = argumentsIfInstanceOf(type, "std::vector");
  if (!vector || vector->get(0).getAsType()->isBooleanType())
    return {};
  return facts.ast.getQualifiedType(vector->get(0).getAsType(),
                                    Qualifiers::fromCVRMask(type.getCVRQualifiers()));
}

/// All that comes before the name.
static Range findParameterType(FactBuilder &facts, const ParmVarDecl *parameter) {
  if (parameter->hasDefaultArg() || !facts.before(parameter->getBeginLoc()))
    return {};
  return facts.rangeOf(
      {parameter->getBeginLoc(), facts.tokenBefore(parameter->getLocation()).getLocation()});
}

void recordContainer(FactBuilder &facts, const ParmVarDecl *parameter, source::ParameterOp op) {
  const auto *function = cast<FunctionDecl>(parameter->getDeclContext());
  QualType element = getContainerElement(facts, parameter->getType());
  if (element.isNull() || !getSpanElement(element).isNull() ||
      !convertParameterType(facts.module, element) || !function->getBody() ||
      containsErrors(function))
    return;
  ParentMap parents(function->getBody());
  bool suits = true;
  forEachNode(function->getBody(), [&](const Stmt *node) {
    if (const auto *use = dyn_cast<DeclRefExpr>(node); use && use->getDecl() == parameter)
      suits &= isa_and_present<LambdaExpr>(parents.getParent(use)) || suitsSpan(parents, use);
  });
  if (!suits)
    return;
  SmallVector<Range> types;
  for (const FunctionDecl *decl : function->redecls())
    types.push_back(
        findParameterType(facts, decl->getParamDecl(parameter->getFunctionScopeIndex())));
  op.setElementAttr(facts.spell(element));
  op.setTypesAttr(facts.getRanges(types));
}

} // namespace dcc
