// The work list of functions, and the call graph.
#include "frontend/cpp/ModuleEmitter.h"
#include "frontend/common/PointsTo.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/GlobalDecl.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace dcc {

static DeclContextLookupResult findGlobal(ASTContext &ast, const Twine &name) {
  return ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name.str()));
}

// CUDA C is parsed as C++, after a header that declares this namespace.
ModuleEmitter::ModuleEmitter(ASTContext &ast, mlir::MLIRContext &context)
    : ast(ast), context(context), isOpenCl(ast.getLangOpts().OpenCL),
      isCuda(!findGlobal(ast, "__dcc_cuda").empty()),
      module(mlir::ModuleOp::create(mlir::UnknownLoc::get(&context))), symbols(*module),
      mangler(ast.createMangleContext()) {}

mlir::OwningOpRef<mlir::ModuleOp> ModuleEmitter::run(ArrayRef<const FunctionDecl *> definitions) {
  declareKernels(definitions);
  defineFunctions();
  return std::move(module);
}

void ModuleEmitter::tolerateFailures(ArrayRef<const FunctionDecl *> damaged) {
  toleratesFailures = true;
  this->damaged.insert_range(damaged);
}

mlir::OwningOpRef<mlir::ModuleOp> ModuleEmitter::tryAsKernel(const FunctionDecl *decl) {
  tolerateFailures();
  declareKernel(decl);
  defineFunctions();
  return functions.empty() || !failures.empty() ? nullptr : std::move(module);
}

SmallVector<const FunctionDecl *> ModuleEmitter::getEmitted() const {
  llvm::SetVector<const FunctionDecl *, SmallVector<const FunctionDecl *>> emitted;
  for (const Function &function : functions)
    if (function.decl && !failures.contains(&function))
      emitted.insert(function.decl);
  return emitted.takeVector();
}

void ModuleEmitter::defineFunctions() {
  size_t kernelCount = functions.size();
  for (size_t next = 0; next < functions.size(); ++next) {
    Function &function = functions[next];
    if (toleratesFailures && function.decl &&
        (damaged.contains(function.decl) || containsErrors(function.decl)))
      failures.insert(&function);
    else if (isCuda && function.decl && refuseHostCode(function))
      continue;
    else if (next < kernelCount)
      defineKernel(function);
    else if (function.decl)
      FunctionEmitter(*this, function).emitBody(function.getEntry().getArguments());
    if (next + 1 == functions.size())
      for (Dispatcher &dispatcher : dispatchers)
        findTargets(dispatcher);
  }
  for (const Dispatcher &dispatcher : dispatchers)
    defineDispatcher(dispatcher);

  llvm::DenseMap<Function *, bool> isActive;
  for (size_t kernel = 0; kernel < kernelCount; ++kernel)
    refuseRecursion(functions[kernel], isActive);
  leaveOutFailures();
  reportOmissions(kernelCount);
  if (takesPointers() && !ast.getDiagnostics().hasErrorOccurred()) {
    PointsTo pointers(*module);
    if (!toleratesFailures) {
      checkPointers(pointers);
      keepWarpsInStep(pointers);
    }
    resolveStatics(pointers);
  }
  if (!ast.getDiagnostics().hasErrorOccurred())
    for (const AggregateParameter &parameter : aggregateParameters)
      if (!failures.contains(parameter.kernel))
        copyIfWritten(parameter);
}

/// Errors in host code are not shown, until a kernel turns out to call it.
bool ModuleEmitter::refuseHostCode(const Function &function) {
  if (auto hidden = hiddenErrors.find(getWritten(function.decl)); hidden != hiddenErrors.end())
    error(function, hidden->second.getLocation(), hidden->second.getMessage());
  else if (containsErrors(function.decl))
    error(function, function.decl->getLocation(),
          "'" + nameOf(function.decl) + "' does not compile as device code");
  else
    return false;
  return true;
}

void ModuleEmitter::leaveOut(const Function *function, SourceLocation location,
                             const Twine &message) {
  omissions.push_back({function, location, message.str()});
  if (function)
    failures.insert(function);
}

void ModuleEmitter::reportOmissions(size_t kernelCount) {
  DiagnosticsEngine &engine = ast.getDiagnostics();
  bool isAnyLeft = llvm::any_of(
      llvm::seq(kernelCount), [&](size_t index) { return !failures.contains(&functions[index]); });
  if (toleratesFailures || (isAnyLeft && engine.getIgnoreAllWarnings()))
    return;
  unsigned warning =
      engine.getCustomDiagID(DiagnosticsEngine::Warning, "%0; the kernels that do are left out");
  for (const auto &[function, location, message] : omissions) {
    if (!isAnyLeft && function)
      error(*function, location, message);
    else if (!isAnyLeft)
      error(location, message);
    else if (reportedLines.insert(location).second)
      engine.Report(location, warning) << message;
  }
}

SmallVector<Function *> ModuleEmitter::getLiveFunctions() {
  SmallVector<Function *> live;
  for (Function &function : functions)
    if (!failures.contains(&function))
      live.push_back(&function);
  return live;
}

const FunctionDecl *ModuleEmitter::findLibraryFunction(StringRef name,
                                                       ArrayRef<QualType> types) const {
  auto fits = [&](const ParmVarDecl *parameter, QualType given) {
    QualType type = parameter->getType();
    return type->isPointerType() && given->isPointerType()
               ? ast.hasSameUnqualifiedType(type->getPointeeType(), given->getPointeeType())
               : ast.hasSameUnqualifiedType(type, given);
  };
  for (const NamedDecl *found : findGlobal(ast, "__dcc_" + name))
    if (const auto *overload = dyn_cast<FunctionDecl>(found);
        overload && std::ranges::equal(overload->parameters(), types, fits))
      return overload;
  return nullptr;
}

void ModuleEmitter::leaveOutFailures() {
  auto fails = [&](const Function::Call &call) { return failures.contains(call.callee); };
  for (size_t known = 0; known != failures.size();) {
    known = failures.size();
    for (const Function &function : llvm::reverse(functions))
      if (llvm::any_of(function.calls, fails))
        failures.insert(&function);
  }
  for (const Function *function : failures)
    symbols.erase(function->op);
}

std::string ModuleEmitter::mangle(const FunctionDecl *decl) const {
  if (!mangler->shouldMangleDeclName(decl))
    return decl->getNameAsString();
  std::string name;
  llvm::raw_string_ostream stream(name);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl))
    mangler->mangleName(GlobalDecl(constructor, Ctor_Complete), stream);
  else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(decl))
    mangler->mangleName(GlobalDecl(destructor, Dtor_Complete), stream);
  else
    mangler->mangleName(GlobalDecl(decl), stream);
  return name;
}

Function &ModuleEmitter::declare(const FunctionDecl *decl, mlir::FunctionType type,
                                 Function &caller, SourceLocation location) {
  CodeBuilder builder(locate(decl ? decl->getLocation() : SourceLocation()));
  mlir::Operation *op = builder.function(decl ? mangle(decl) : "dispatch", type.getInputs(),
                                         type.getNumResults() ? type.getResult(0) : mlir::Type());
  symbols.insert(op);
  return functions.emplace_back(Function{decl, op, &caller, location, {}});
}

mlir::Operation *ModuleEmitter::require(const FunctionDecl *definition, mlir::FunctionType type,
                                        Function &caller, SourceLocation location) {
  Function *&callee = called[definition];
  if (!callee)
    callee = &declare(definition, type, caller, location);
  caller.calls.push_back({callee, location});
  return callee->op;
}

void ModuleEmitter::refuseRecursion(Function &function,
                                    llvm::DenseMap<Function *, bool> &isActive) {
  isActive[&function] = true;
  for (auto [callee, location] : function.calls) {
    if (!isActive.contains(callee)) {
      // The notes should follow this path, which may not be the first that was found.
      callee->caller = &function;
      callee->calledAt = location;
      refuseRecursion(*callee, isActive);
    } else if (isActive[callee]) {
      error(function, location,
            "a kernel cannot use recursion, but " +
                (callee->decl ? "'" + nameOf(callee->decl) + "'" : "this function pointer") +
                " is called while it is running");
    }
  }
  isActive[&function] = false;
}

} // namespace dcc
