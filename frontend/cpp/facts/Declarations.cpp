// The anchors in a function's declarations.
#include "frontend/cpp/facts/Facts.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dcc {

using Range = FactBuilder::Range;

/// Clang's range of a declaration leaves out the attributes and the `extern "C"` before it.
static SourceLocation findStart(const FactBuilder &facts, const FunctionDecl *decl) {
  const FunctionTemplateDecl *generic = decl->getDescribedFunctionTemplate();
  SourceLocation start = facts.sources.getExpansionLoc(decl->getOuterLocStart());
  auto extend = [&](SourceLocation location) {
    location = facts.sources.getExpansionLoc(location);
    if (location.isValid() && facts.sources.isBeforeInTranslationUnit(location, start))
      start = location;
  };
  if (generic)
    extend(generic->getBeginLoc());
  if (const auto *linkage = dyn_cast<LinkageSpecDecl>(decl->getLexicalDeclContext());
      linkage && !linkage->hasBraces())
    extend(linkage->getExternLoc());
  for (const Attr *attribute : decl->attrs())
    if (!attribute->isInherited() && !attribute->isImplicit())
      extend(attribute->getRange().getBegin());

  // That is within the first list of attributes, unless a macro or a keyword comes before it.
  SourceLocation name = start;
  if (Token colon = facts.tokenBefore(name); colon.is(tok::colon)) {
    Token keyword = facts.tokenBefore(facts.tokenBefore(colon.getLocation()).getLocation());
    name = isWord(keyword, "using") ? keyword.getLocation() : name;
  }
  Token inner = facts.tokenBefore(name), outer = facts.tokenBefore(inner.getLocation());
  if (inner.is(tok::l_paren) && outer.is(tok::l_paren))
    return facts.tokenBefore(outer.getLocation()).getLocation();
  return inner.is(tok::l_square) && outer.is(tok::l_square) ? outer.getLocation() : start;
}

/// Clang's range of a member starts with its attributes, which must stay first.
static Range findSpecifiers(FactBuilder &facts, const FunctionDecl *decl) {
  const SourceManager &sources = facts.sources;
  SourceLocation result = sources.getExpansionLoc(decl->getReturnTypeSourceRange().getBegin());
  auto isAttributeMacro = [&](SourceLocation location) {
    return location != result && llvm::any_of(decl->attrs(), [&](const Attr *attribute) {
             return sources.getExpansionLoc(attribute->getLocation()) == location;
           });
  };
  if (!facts.before(decl->getInnerLocStart()))
    return {};
  SourceLocation location = sources.getExpansionLoc(decl->getInnerLocStart());
  for (int depth = 0; location.isValid(); location = facts.tokenAfter(location).getLocation()) {
    char first = *sources.getCharacterData(location);
    if (first == '\0' || (depth == 0 && first != '[' && !isAttributeMacro(location)))
      break;
    depth += static_cast<int>(first == '[') - static_cast<int>(first == ']');
  }
  return facts.before(location);
}

static Range findNextParameter(FactBuilder &facts, const FunctionDecl *decl, FunctionTypeLoc type) {
  if (!decl->getIdentifier() || decl->getMinRequiredArguments() != decl->getNumParams() ||
      type.getLParenLoc().isMacroID())
    return {};
  SourceLocation end = type.getRParenLoc();
  return facts.between(decl->param_empty() ? type.getLParenLoc().getLocWithOffset(1) : end, end);
}

static Range findQualifiers(FactBuilder &facts, const FunctionDecl *decl, FunctionTypeLoc type) {
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  if (!method || !method->isImplicitObjectMemberFunction() || method->isVirtual() ||
      !method->getIdentifier() ||
      !method->getParent()->lookup(method->getDeclName()).isSingleResult())
    return {};
  SourceLocation begin = type.getRParenLoc().getLocWithOffset(1), end = begin;
  for (Token token = facts.tokenAfter(type.getRParenLoc());
       isWord(token, "const") || isWord(token, "volatile") || token.isOneOf(tok::amp, tok::ampamp);
       token = facts.tokenAfter(token.getLocation()))
    end = token.getEndLoc();
  bool isQualified = method->getMethodQualifiers().hasQualifiers() || method->getRefQualifier();
  return isQualified == (end != begin) ? facts.between(begin, end) : Range();
}

static void findAttributes(FactBuilder &facts, const FunctionDecl *decl, source::DeclarationOp op) {
  for (const auto *attribute : decl->specific_attrs<AnnotateAttr>()) {
    if (attribute->isInherited())
      continue;
    SourceRange range = attribute->getRange();
    if (attribute->getAnnotation() == "dc::kernel" &&
        facts.tokenBefore(range.getEnd()).is(tok::coloncolon))
      op.setMarkerAttr(facts.rangeOf(range));
    if (attribute->getAnnotation() != "dc::consistency")
      continue;
    op.setOrdered(true);
    if (attribute->args_size() == 1 && !(*attribute->args_begin())->isValueDependent())
      op.setOrderAttr(facts.rangeOf(*attribute->args_begin()));
  }
}

void recordDeclarations(FactBuilder &facts, const FunctionDecl *function) {
  SmallVector<const FunctionDecl *> declarations;
  for (const FunctionDecl *decl = function->getMostRecentDecl(); decl;
       decl = decl->getPreviousDecl()) {
    if (decl->getLocation().isMacroID() || decl->isLocalExternDecl() ||
        decl->getFriendObjectKind() != Decl::FOK_None || !decl->getFunctionTypeLoc() ||
        !findSpecifiers(facts, decl) || !facts.before(findStart(facts, decl)))
      return;
    declarations.push_back(decl);
  }
  for (const FunctionDecl *decl : llvm::reverse(declarations)) {
    FunctionTypeLoc type = decl->getFunctionTypeLoc();
    auto op = facts.add<source::DeclarationOp>(facts.locate(decl->getLocation()));
    op.setDefinition(decl == function);
    op.setStartAttr(facts.before(findStart(facts, decl)));
    op.setSpecifiersAttr(findSpecifiers(facts, decl));
    op.setResultTypeAttr(facts.rangeOf(type.getReturnLoc().getSourceRange()));
    op.setNextParameterAttr(findNextParameter(facts, decl, type));
    op.setQualifiersAttr(findQualifiers(facts, decl, type));
    findAttributes(facts, decl, op);
  }
}

} // namespace dcc
