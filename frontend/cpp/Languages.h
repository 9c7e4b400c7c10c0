// How Clang is set up for each language: its flags, and the headers that come before the source.
#pragma once

#include "frontend/cpp/Frontend.h"

#include <functional>

namespace clang {
class CompilerInstance;
class Token;
} // namespace clang

namespace dcc {

/// All that follows the program's name, for Clang's driver.
std::vector<std::string> getDriverArguments(const FrontendOptions &options,
                                            const std::string &path);

/// Lets any block of an OpenCL C kernel declare `__local` variables. Takes the place of the
/// preprocessor's watcher, and shows each token to `watcher`.
void allowNestedLocals(clang::CompilerInstance &compiler,
                       std::function<void(const clang::Token &)> watcher);

} // namespace dcc
