// The specification has `__local` variables only in a kernel's outermost block, and Clang insists.
// Other compilers do not, and programs rely on that. So while such a declaration is parsed, its
// block passes for a function's.
#include "frontend/cpp/Languages.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace dcc {
namespace {

/// Sees each token when the parser takes the one before it.
class NestedLocals {
public:
  explicit NestedLocals(CompilerInstance &compiler) : compiler(compiler) {}

  void see(const Token &token) {
    if (previous == tok::semi)
      restore();
    if (previous == tok::kw___local && startsStatement)
      disguise();
    if (!llvm::is_contained({tok::kw___local, tok::kw_volatile}, previous))
      startsStatement = llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, previous);
    previous = token.getKind();
  }

private:
  clang::Scope *getScope() const {
    return compiler.hasSema() ? compiler.getSema().getCurScope() : nullptr;
  }

  void disguise() {
    clang::Scope *scope = getScope();
    if (changed || !scope || !scope->getFnParent() || scope->isFunctionScope())
      return;
    changed = scope;
    flags = scope->getFlags();
    scope->setFlags(flags | clang::Scope::FnScope);
  }

  /// After an error, the parser may have left the scope, and used its memory for another.
  void restore() {
    for (clang::Scope *scope = getScope(); scope && changed; scope = scope->getParent())
      if (scope == changed && scope->getFlags() == (flags | clang::Scope::FnScope) &&
          scope->getParent()->getFnParent())
        scope->setFlags(flags);
    changed = nullptr;
  }

  CompilerInstance &compiler;
  tok::TokenKind previous = tok::unknown;
  /// Whether only qualifiers have come since the start of a statement.
  bool startsStatement = false;
  clang::Scope *changed = nullptr;
  unsigned flags = 0;
};

} // namespace

void allowNestedLocals(CompilerInstance &compiler, std::function<void(const Token &)> watcher) {
  compiler.getPreprocessor().setTokenWatcher(
      [locals = NestedLocals(compiler), watcher = std::move(watcher)](const Token &token) mutable {
        locals.see(token);
        watcher(token);
      });
}

} // namespace dcc
