#include "frontend/cpp/facts/FactBuilder.h"
#include "frontend/cpp/Definitions.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dcc {

FactBuilder::FactBuilder(const ModuleEmitter &module, SmallVector<const FunctionDecl *> definitions)
    : source::Builder(&module.context), module(module), ast(module.ast),
      sources(ast.getSourceManager()), definitions(std::move(definitions)) {
  facts = add<source::FactsOp>(getUnknownLoc());
  facts->setLanguage(module.isOpenCl ? source::InputLanguage::OpenCl
                     : module.isCuda ? source::InputLanguage::Cuda
                                     : source::InputLanguage::Cpp);
  setInsertionPointToEnd(facts->getBody());
}

mlir::Operation *FactBuilder::finish() {
  setInsertionPointToStart(facts->getBody());
  for (auto [file, path] : paths)
    source::FileOp::create(*this, getUnknownLoc(), path,
                           getStringAttr(sources.getBufferData(file)));
  return facts.release();
}

mlir::FileLineColRange FactBuilder::locate(SourceLocation first, SourceLocation last) {
  PresumedLoc begin = sources.getPresumedLoc(first), end = sources.getPresumedLoc(last);
  if (begin.isInvalid() || end.isInvalid())
    return mlir::FileLineColLoc::get(getContext(), "", 0, 0);
  if (first == last)
    return mlir::FileLineColLoc::get(getContext(), begin.getFilename(), begin.getLine(),
                                     begin.getColumn());
  return mlir::FileLineColRange::get(getContext(), begin.getFilename(), begin.getLine(),
                                     begin.getColumn(), end.getLine(), end.getColumn());
}

FactBuilder::Range FactBuilder::between(SourceLocation begin, SourceLocation end) {
  if (module.isInSystemHeader(begin) || end.isInvalid() || begin.isMacroID() || end.isMacroID())
    return {};
  auto [file, offset] = sources.getDecomposedLoc(begin);
  unsigned endOffset = 0;
  if (!sources.isInFileID(end, file, &endOffset) || endOffset < offset)
    return {};
  mlir::StringAttr &path = paths[file];
  if (!path)
    path = getStringAttr(sources.getPresumedLoc(begin, /*UseLineDirectives=*/false).getFilename());
  return Range::get(getContext(), path, offset, endOffset);
}

FactBuilder::Range FactBuilder::before(SourceLocation token) {
  if (token.isMacroID())
    Lexer::isAtStartOfMacroExpansion(token, sources, ast.getLangOpts(), &token);
  return between(token, token);
}

FactBuilder::Range FactBuilder::rangeOf(SourceRange tokens) {
  SourceLocation begin = tokens.getBegin();
  if (begin.isMacroID())
    Lexer::isAtStartOfMacroExpansion(begin, sources, ast.getLangOpts(), &begin);
  return between(begin, Lexer::getLocForEndOfToken(tokens.getEnd(), 0, sources, ast.getLangOpts()));
}

FactBuilder::Range FactBuilder::rangeOfStatement(const Stmt *statement) {
  Range range = rangeOf(statement);
  if (!range)
    return {};
  SourceLocation last = sources.getExpansionRange(statement->getEndLoc()).getEnd();
  char character = *sources.getCharacterData(last);
  if (character == ';' || isa<CompoundStmt>(statement))
    return range;
  if (Token next = tokenAfter(last); next.is(tok::semi))
    return rangeOf({statement->getBeginLoc(), next.getLocation()});
  return character == '}' ? range : Range();
}

mlir::ArrayAttr FactBuilder::getRanges(ArrayRef<Range> ranges) {
  if (llvm::is_contained(ranges, Range()))
    return {};
  return getArrayAttr(llvm::to_vector_of<mlir::Attribute>(ranges));
}

static Token orUnknown(std::optional<Token> token) {
  Token unknown;
  unknown.startToken();
  return token.value_or(unknown);
}

Token FactBuilder::tokenAfter(SourceLocation location) const {
  if (location.isInvalid() || location.isMacroID())
    return orUnknown({});
  return orUnknown(Lexer::findNextToken(location, sources, ast.getLangOpts()));
}

Token FactBuilder::tokenBefore(SourceLocation location) const {
  if (location.isInvalid() || location.isMacroID())
    return orUnknown({});
  return orUnknown(Lexer::findPreviousToken(location, sources, ast.getLangOpts(), false));
}

mlir::StringAttr FactBuilder::spell(QualType type) {
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string text = type.getCanonicalType().getAsString(policy);
  // As in "(unnamed struct at ...)".
  return StringRef(text).contains('(') ? mlir::StringAttr() : getStringAttr(text);
}

bool FactBuilder::isReferenced(const FunctionDecl *function) {
  if (function->isReferenced())
    return true;
  if (!unresolvedNames) {
    unresolvedNames.emplace();
    for (const FunctionDecl *definition : definitions)
      forEachNode(definition->getBody(), [&](const Stmt *node) {
        if (const auto *name = dyn_cast<OverloadExpr>(node))
          unresolvedNames->insert(name->getName());
        else if (const auto *name = dyn_cast<DependentScopeDeclRefExpr>(node))
          unresolvedNames->insert(name->getDeclName());
        else if (const auto *name = dyn_cast<CXXDependentScopeMemberExpr>(node))
          unresolvedNames->insert(name->getMember());
      });
  }
  return unresolvedNames->contains(function->getDeclName());
}

} // namespace dcc
