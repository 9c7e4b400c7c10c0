// Holds back those of Clang's errors that a diagnostic rule may report in its own words.
#pragma once

#include "clang/Basic/Diagnostic.h"

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace dcc {

struct HeldError {
  /// What Clang refused.
  enum Kind { Assignment, Call, MethodCall, Binding, Coroutine };

  Kind kind;
  clang::SourceLocation location;
  /// The function or lambda that it is in. For an instance of a template, only the template has the
  /// statement.
  const clang::FunctionDecl *function;
};

/// Only the finished AST tells what an error was about. So from the first that may be a rule's,
/// this keeps all diagnostics, in their order.
class HeldErrors final : public clang::DiagnosticConsumer {
public:
  /// Takes the place of the engine's consumer, until `release`.
  /// With `holdsAll`, it keeps them from the start, for `drop`.
  HeldErrors(clang::Sema &sema, bool holdsAll);

  /// A diagnostic and its notes.
  using Group = llvm::ArrayRef<clang::StoredDiagnostic>;
  llvm::SmallVector<Group> getGroups() const;
  void drop(llvm::function_ref<bool(Group)> isDropped);

  /// If `explain` accepts every error, forgets them and returns true. Passes on all that is left.
  bool release(llvm::function_ref<bool(const HeldError &)> explain);

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;
  void replay(bool withErrors);

  clang::Sema &sema;
  clang::DiagnosticsEngine &engine;
  clang::DiagnosticConsumer *target;
  std::unique_ptr<clang::DiagnosticConsumer> ownedTarget;
  unsigned errorLimit;
  std::vector<clang::StoredDiagnostic> diagnostics;
  /// One for each error in `diagnostics`, if it may be a rule's.
  std::vector<std::optional<HeldError>> errors;
  bool holdsAll;
  /// Whether an error has gone to the target.
  bool hasOtherErrors;
};

} // namespace dcc
