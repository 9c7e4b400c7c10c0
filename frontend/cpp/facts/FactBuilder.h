// Builds the ops of the dcsource dialect, and turns Clang's locations into its ranges.
#pragma once

#include "dialects/source/Builder.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "frontend/cpp/facts/Effects.h"
#include "clang/Lex/Token.h"

namespace dcc {

/// A range is null where no edit is sound: in a system header, or in part of a macro's expansion.
class FactBuilder : public source::Builder {
public:
  FactBuilder(const ModuleEmitter &module,
              llvm::SmallVector<const clang::FunctionDecl *> definitions);

  /// Adds the text of the files that ranges refer to, and gives up the `dcsource.facts`.
  mlir::Operation *finish();

  /// Unlike the module's, this is known in a system header too.
  mlir::FileLineColRange locate(clang::SourceLocation first, clang::SourceLocation last);
  mlir::Location locate(clang::SourceLocation location) { return locate(location, location); }

  /// From the start of one token to the end of another.
  Range rangeOf(clang::SourceRange tokens);
  Range rangeOf(const clang::Stmt *node) { return rangeOf(node->getSourceRange()); }
  /// With its semicolon.
  Range rangeOfStatement(const clang::Stmt *statement);
  /// Between two characters.
  Range between(clang::SourceLocation begin, clang::SourceLocation end);
  /// The position before a token.
  Range before(clang::SourceLocation token);
  /// Null if any of them is.
  mlir::ArrayAttr getRanges(llvm::ArrayRef<Range> ranges);

  /// The unexpanded token next to the one at `location`; of unknown kind if there is none.
  clang::Token tokenAfter(clang::SourceLocation location) const;
  clang::Token tokenBefore(clang::SourceLocation location) const;
  /// A spelling of `type` that holds in any scope; null if it has none.
  mlir::StringAttr spell(clang::QualType type);

  /// Whether any code names `function`, even a template that is never instantiated.
  bool isReferenced(const clang::FunctionDecl *function);

  const ModuleEmitter &module;
  const clang::ASTContext &ast;
  const clang::SourceManager &sources;
  const llvm::SmallVector<const clang::FunctionDecl *> definitions;
  EffectFinder effects;

private:
  mlir::OwningOpRef<source::FactsOp> facts;
  llvm::MapVector<clang::FileID, mlir::StringAttr> paths;
  std::optional<llvm::DenseSet<clang::DeclarationName>> unresolvedNames;
};

/// Whether `token`, which is not expanded, is this word.
inline bool isWord(const clang::Token &token, llvm::StringRef word) {
  return token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == word;
}

} // namespace dcc
