// Locations and names as messages give them, and errors with their call chains.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dcc {

bool ModuleEmitter::isInSystemHeader(SourceLocation location) const {
  return location.isInvalid() || ast.getSourceManager().isInSystemHeader(location);
}

mlir::Location ModuleEmitter::locate(SourceLocation location) const {
  if (isInSystemHeader(location))
    return mlir::UnknownLoc::get(&context);
  PresumedLoc place = ast.getSourceManager().getPresumedLoc(location);
  return mlir::FileLineColLoc::get(&context, place.getFilename(), place.getLine(),
                                   place.getColumn());
}

std::string ModuleEmitter::quote(QualType type) const {
  return "'" + type.getAsString(ast.getPrintingPolicy()) + "'";
}

std::string ModuleEmitter::nameOf(const NamedDecl *decl) const {
  if (const auto *method = dyn_cast<CXXMethodDecl>(decl); method && method->getParent()->isLambda())
    return "(lambda)";
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  decl->getNameForDiagnostic(stream, policy, !decl->getDeclContext()->isFunctionOrMethod());
  // CUDA C lets kernels overload a name.
  const auto *kernel = isCuda && hasMark(decl, "cuda::global") ? decl->getAsFunction() : nullptr;
  if (kernel && !kernel->getPrimaryTemplate() &&
      !kernel->getDeclContext()->getRedeclContext()->lookup(decl->getDeclName()).isSingleResult()) {
    llvm::ListSeparator comma;
    stream << '(';
    for (const ParmVarDecl *parameter : kernel->parameters())
      stream << comma << parameter->getType().getAsString(policy);
    stream << ')';
  }
  return name;
}

void ModuleEmitter::error(SourceLocation location, const Twine &message) const {
  DiagnosticsEngine &engine = ast.getDiagnostics();
  engine.Report(location, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message.str();
}

void ModuleEmitter::note(SourceLocation location, const Twine &message) const {
  DiagnosticsEngine &engine = ast.getDiagnostics();
  engine.Report(location, engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << message.str();
}

void ModuleEmitter::error(const Function &function, mlir::Operation *op, const Twine &message) {
  const SourceManager &sources = ast.getSourceManager();
  SourceLocation location;
  if (auto place = dyn_cast<mlir::FileLineColLoc>(op->getLoc()); place && place.getLine() != 0)
    if (auto file = sources.getFileManager().getOptionalFileRef(place.getFilename()))
      location = sources.translateFileLineCol(*file, place.getLine(), place.getColumn());
  if (location.isInvalid() && function.decl)
    location = function.decl->getLocation();
  error(function, location, message);
}

void ModuleEmitter::error(const Function &function, SourceLocation location, const Twine &message) {
  if (toleratesFailures) {
    failures.insert(&function);
    return;
  }
  const Function *frame = &function;
  SourceLocation usersLine = location;
  for (; frame->caller && isInSystemHeader(usersLine); frame = frame->caller)
    usersLine = frame->calledAt;
  if (!reportedLines.insert(usersLine).second)
    return;
  error(usersLine, message);
  if (frame != &function && function.decl)
    note(location, "the call leads here, in '" + nameOf(function.decl) + "'");
  for (; frame->caller; frame = frame->caller)
    if (frame->decl)
      note(frame->calledAt, "in '" + nameOf(frame->decl) + "', called here");
  note(frame->decl->getLocation(), "in kernel '" + nameOf(frame->decl) + "'");
}

} // namespace dcc
