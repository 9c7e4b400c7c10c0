#include "frontend/cpp/TokenChecker.h"
#include "frontend/cpp/Attributes.h"
#include "clang/Basic/IdentifierTable.h"

using namespace clang;

namespace dcc {
namespace {

/// Parsing stops at this depth. Near 8 MiB, Clang would move to a new, small stack.
constexpr ptrdiff_t kParserStackBytes = 7 << 20;

class TokenChecker {
public:
  explicit TokenChecker(DiagnosticsEngine &engine) : engine(engine), stackTop(stackPosition()) {}

  void operator()(const Token &token) {
    checkAttribute(token);
    if (!isTooDeep && stackTop - stackPosition() > kParserStackBytes) {
      isTooDeep = true;
      engine.Report(token.getLocation(),
                    engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                           "the code is nested too deeply to parse"));
    }
    // This is how the parser itself gives up.
    if (isTooDeep)
      const_cast<Token &>(token).setKind(tok::eof);
  }

private:
  static intptr_t stackPosition() { return reinterpret_cast<intptr_t>(__builtin_frame_address(0)); }

  /// Clang only warns of an unknown attribute, and -w silences that.
  void checkAttribute(const Token &token) {
    const IdentifierInfo *word =
        token.isAnnotation() || token.is(tok::kw_using) ? nullptr : token.getIdentifierInfo();
    StringRef name = word ? word->getName() : "";
    if (brackets == 0) {
      brackets = token.is(tok::l_square) && previous == tok::l_square ? 2 : 0;
      usesDc = false;
    } else if (token.isOneOf(tok::l_square, tok::l_paren)) {
      ++brackets;
    } else if (token.isOneOf(tok::r_square, tok::r_paren)) {
      --brackets;
    } else if (brackets == 2 && !name.empty()) {
      if (previous == tok::kw_using)
        usesDc = name == "dc";
      else if ((previous == tok::coloncolon ? previousName == "dc" : usesDc) &&
               !isKnownAttribute(name))
        engine.Report(token.getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Error,
                                                                  "there is no attribute 'dc::%0'"))
            << name;
      previousName = name;
    }
    previous = token.getKind();
  }

  DiagnosticsEngine &engine;
  intptr_t stackTop;
  bool isTooDeep = false;
  /// Open brackets, counted from the two that start an attribute list.
  int brackets = 0;
  bool usesDc = false;
  tok::TokenKind previous = tok::unknown;
  StringRef previousName;
};

} // namespace

std::function<void(const Token &)> createTokenChecker(DiagnosticsEngine &engine) {
  return TokenChecker(engine);
}

} // namespace dcc
