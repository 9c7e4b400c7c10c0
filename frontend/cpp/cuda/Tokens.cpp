#include "frontend/cpp/cuda/Tokens.h"
#include "frontend/cpp/cuda/Toolkit.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dcc {
namespace {

struct MissingHeaders final : PPCallbacks {
  explicit MissingHeaders(DiagnosticsEngine &engine) : engine(engine) {}

  bool FileNotFound(StringRef) override { return true; }

  /// One of the user's might have set a macro that a kernel tests, so it does not go unremarked.
  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool,
                          CharSourceRange range, OptionalFileEntryRef file, StringRef, StringRef,
                          const Module *, bool, SrcMgr::CharacteristicKind) override {
    if (!file && !isToolkitHeader(name) && !engine.getIgnoreAllWarnings())
      engine.Report(range.getBegin(),
                    engine.getCustomDiagID(DiagnosticsEngine::Warning,
                                           "'%0' is not found, and is taken for host code"))
          << name;
  }

  DiagnosticsEngine &engine;
};

} // namespace

CudaTokens::CudaTokens(Preprocessor &preprocessor, std::function<void(const Token &)> watcher)
    : preprocessor(preprocessor), watcher(std::move(watcher)) {
  preprocessor.addPPCallbacks(std::make_unique<MissingHeaders>(preprocessor.getDiagnostics()));
  preprocessor.setTokenWatcher([this](const Token &token) { see(const_cast<Token &>(token)); });
}

/// C++ has `<<` before `<` only in `operator<<<T>`.
bool CudaTokens::startsLaunch(const Token &token) const {
  if (token.isNot(tok::lessless) || previous == tok::kw_operator)
    return false;
  const SourceManager &sources = preprocessor.getSourceManager();
  std::optional<Token> next = Lexer::findNextToken(sources.getSpellingLoc(token.getLocation()),
                                                   sources, preprocessor.getLangOpts());
  return next && next->is(tok::less);
}

/// Leaves the token after the `>>>` in `token`.
void CudaTokens::skipLaunch(Token &token) {
  isSkipping = true;
  int depth = 0, closers = 0;
  do {
    closers = token.is(tok::greatergreater) ? closers + 2
              : token.is(tok::greater)      ? closers + 1
                                            : 0;
    depth += static_cast<int>(token.is(tok::l_paren)) - static_cast<int>(token.is(tok::r_paren));
    preprocessor.Lex(token);
  } while (!token.isOneOf(tok::eof, tok::eod, tok::semi) &&
           !(depth == 0 && closers >= 3 && token.is(tok::l_paren)));
  isSkipping = false;
}

/// Puts a macro of the built-in header before the end of the file, which is in `token`.
void CudaTokens::addInstance(Token &token) {
  auto tokens = std::make_unique<Token[]>(2);
  tokens[0].startToken();
  tokens[0].setKind(tok::identifier);
  tokens[0].setIdentifierInfo(preprocessor.getIdentifierInfo("__DCC_INSTANTIATE"));
  tokens[0].setLocation(token.getLocation());
  tokens[1] = token;
  preprocessor.EnterTokenStream(std::move(tokens), 2, /*DisableMacroExpansion=*/false,
                                /*IsReinject=*/false);
  preprocessor.Lex(token);
}

void CudaTokens::see(Token &token) {
  if (isSkipping)
    return;
  if (token.is(tok::eof) && !std::exchange(hasEnded, true) &&
      preprocessor.isMacroDefined("__DCC_INSTANCE"))
    return addInstance(token);
  if (startsLaunch(token))
    skipLaunch(token);
  previous = token.getKind();
  const SourceManager &sources = preprocessor.getSourceManager();
  if (token.is(tok::identifier))
    if (SourceLocation location = sources.getExpansionLoc(token.getLocation());
        !sources.isInSystemHeader(location))
      words.push_back({location, token.getIdentifierInfo()});
  watcher(token);
}

} // namespace dcc
