// Makes C++ of the tokens of CUDA C, on their way from the preprocessor to the parser.
#pragma once

#include "clang/Lex/Token.h"

#include <functional>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace dcc {

/// Drops each `<<<...>>>`, so that a launch is a call, and instantiates its kernel as one does.
/// Also skips the headers that are missing, notes the identifiers in the user's files, and
/// instantiates the kernel that the macro `__DCC_INSTANCE` names, if that is defined.
class CudaTokens {
public:
  struct Word {
    /// Where it is expanded.
    clang::SourceLocation location;
    const clang::IdentifierInfo *name;
  };

  /// Takes the place of the preprocessor's watcher, and shows each token to `watcher`.
  CudaTokens(clang::Preprocessor &preprocessor, std::function<void(const clang::Token &)> watcher);
  CudaTokens(const CudaTokens &) = delete;

  /// In the order of the text.
  llvm::ArrayRef<Word> getWords() const { return words; }

private:
  void see(clang::Token &token);
  bool startsLaunch(const clang::Token &token) const;
  void skipLaunch(clang::Token &token);
  void addInstance(clang::Token &token);

  clang::Preprocessor &preprocessor;
  std::function<void(const clang::Token &)> watcher;
  std::vector<Word> words;
  clang::tok::TokenKind previous = clang::tok::unknown;
  bool isSkipping = false;
  bool hasEnded = false;
};

} // namespace dcc
