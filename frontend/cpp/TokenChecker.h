// Checks two things that Clang has no hook for: the names of `dc::` attributes, and how deep the
// parser's stack is.
#pragma once

#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/Token.h"

#include <functional>

namespace dcc {

/// A watcher for the preprocessor, which shows it each token on its way to the parser. It measures
/// the stack from where this is called.
std::function<void(const clang::Token &)> createTokenChecker(clang::DiagnosticsEngine &engine);

} // namespace dcc
