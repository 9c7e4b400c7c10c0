#include "frontend/cpp/facts/HeldErrors.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace dcc {

static std::optional<HeldError::Kind> classify(unsigned id) {
  switch (id) {
  case diag::err_typecheck_assign_const:
  case diag::err_typecheck_invalid_operands:
  case diag::err_typecheck_illegal_increment_decrement:
  case diag::err_ovl_no_viable_oper:
    return HeldError::Assignment;
  case diag::err_ovl_no_viable_function_in_call:
  case diag::err_ovl_no_viable_object_call:
  case diag::err_ovl_no_viable_member_function_in_call:
    return HeldError::Call;
  case diag::err_member_function_call_bad_cvr:
    return HeldError::MethodCall;
  case diag::err_reference_bind_drops_quals:
  case diag::err_init_conversion_failed:
  case diag::err_typecheck_nonviable_condition:
    return HeldError::Binding;
  case diag::err_implied_coroutine_type_not_found:
  case diag::err_implied_std_coroutine_traits_promise_type_not_found:
    return HeldError::Coroutine;
  default:
    return std::nullopt;
  }
}

HeldErrors::HeldErrors(Sema &sema, bool holdsAll)
    : sema(sema), engine(sema.getDiagnostics()), target(engine.getClient()),
      ownedTarget(engine.takeClient()), errorLimit(engine.getDiagnosticOptions().ErrorLimit),
      holdsAll(holdsAll), hasOtherErrors(engine.hasErrorOccurred()) {
  engine.setClient(this, /*ShouldOwnClient=*/false);
  if (holdsAll)
    engine.setErrorLimit(0);
}

void HeldErrors::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  if (level >= DiagnosticsEngine::Error) {
    std::optional<HeldError::Kind> kind = classify(diagnostic.getID());
    const FunctionDecl *function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
    if (kind && function && !hasOtherErrors) {
      errors.emplace_back(HeldError{*kind, diagnostic.getLocation(), function});
      engine.setErrorLimit(0);
    } else if (holdsAll) {
      errors.emplace_back();
    } else {
      hasOtherErrors = true;
      engine.setErrorLimit(errorLimit);
    }
  }
  if (errors.empty() && !holdsAll)
    target->HandleDiagnostic(level, diagnostic);
  else
    diagnostics.emplace_back(level, diagnostic);
}

SmallVector<HeldErrors::Group> HeldErrors::getGroups() const {
  SmallVector<Group> groups;
  for (const StoredDiagnostic &diagnostic : diagnostics) {
    if (diagnostic.getLevel() == DiagnosticsEngine::Note && !groups.empty())
      groups.back() = {groups.back().begin(), groups.back().size() + 1};
    else
      groups.emplace_back(diagnostic);
  }
  return groups;
}

void HeldErrors::drop(llvm::function_ref<bool(Group)> isDropped) {
  std::vector<StoredDiagnostic> keptDiagnostics;
  std::vector<std::optional<HeldError>> keptErrors;
  auto error = errors.begin();
  for (Group group : getGroups()) {
    bool isKept = !isDropped(group), isError = group.front().getLevel() >= DiagnosticsEngine::Error;
    if (isKept)
      llvm::append_range(keptDiagnostics, group);
    if (isKept && isError)
      keptErrors.push_back(*error);
    error += isError ? 1 : 0;
  }
  diagnostics = std::move(keptDiagnostics);
  errors = std::move(keptErrors);
}

void HeldErrors::replay(bool withErrors) {
  bool isShown = true;
  unsigned count = 0;
  for (const StoredDiagnostic &diagnostic : diagnostics) {
    bool isError = diagnostic.getLevel() >= DiagnosticsEngine::Error;
    if (diagnostic.getLevel() != DiagnosticsEngine::Note)
      isShown = withErrors || !isError;
    if (isShown && isError && errorLimit != 0 && ++count > errorLimit)
      return engine.Report(StoredDiagnostic(DiagnosticsEngine::Fatal, diag::fatal_too_many_errors,
                                            "too many errors emitted, stopping now"));
    if (isShown)
      engine.Report(diagnostic);
  }
}

bool HeldErrors::release(llvm::function_ref<bool(const HeldError &)> explain) {
  engine.setClient(target, /*ShouldOwnClient=*/ownedTarget.release() != nullptr);
  engine.setErrorLimit(errorLimit);
  bool isExplained = !hasOtherErrors &&
                     llvm::all_of(errors, [](const auto &error) { return error.has_value(); }) &&
                     llvm::all_of(errors, [&](const auto &error) { return explain(*error); });
  replay(!isExplained);
  if (isExplained && engine.hasErrorOccurred())
    engine.Reset(/*soft=*/true);
  return isExplained;
}

} // namespace dcc
