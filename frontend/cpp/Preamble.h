// Keeps the headers at the top of a file parsed, from one import of it to the next.
#pragma once

#include "frontend/cpp/Frontend.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/PrecompiledPreamble.h"

namespace dcc {

/// A precompiled header keeps no messages, so this one stops before the first directive that leads
/// to one. An import then gives the same with it as without.
class Preamble {
public:
  using Files = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;
  /// Installs the frontend's own checks in a preprocessor.
  using Watch = llvm::function_ref<void(clang::CompilerInstance &)>;

  /// Builds `kept` anew if it is out of date, and changes `invocation` and `files` to use it.
  /// Returns the user's headers that it holds.
  static std::vector<FrontendLog::Header> use(std::shared_ptr<Preamble> &kept,
                                              clang::CompilerInvocation &invocation, Files &files,
                                              Watch watch);

private:
  struct Directive {
    /// Without comments, so that editing those needs no new preamble.
    std::string spelling;
    unsigned offset;
    unsigned line;
  };
  struct Header {
    std::string path;
    std::string text;
    /// The index of the one that includes it.
    size_t directive;
  };
  struct Source;

  void build(const Source &source, const clang::CompilerInvocation &invocation, const Files &files,
             Watch watch);
  bool fits(const Source &source, const clang::CompilerInvocation &invocation,
            llvm::vfs::FileSystem &files) const;

  std::vector<Directive> directives;
  /// How many of `directives` are in `precompiled`.
  size_t count = 0;
  /// Those of all of `directives`.
  std::vector<Header> headers;
  std::optional<clang::PrecompiledPreamble> precompiled;
};

} // namespace dcc
