// Emits a translation unit: its kernels, and each function that they reach.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"

#include <deque>

namespace dcc {

class FunctionEmitter;
class PointsTo;
struct Place;

/// A kernel, a called function, or the dispatcher for calls through one type of function pointer.
struct Function {
  struct Call {
    Function *callee;
    clang::SourceLocation location;
  };

  /// The definition; null for a dispatcher.
  const clang::FunctionDecl *decl = nullptr;
  mlir::Operation *op = nullptr;
  /// The first call to it, which error messages trace back to a kernel.
  Function *caller = nullptr;
  clang::SourceLocation calledAt;
  llvm::SmallVector<Call> calls;
  /// What stands for the address of each variable that only a kernel can provide.
  llvm::MapVector<const clang::VarDecl *, mlir::Value> statics = {};
  /// In a kernel, where the next `__local` argument starts.
  mlir::Value nextLocalArray = {};

  mlir::Block &getEntry() const { return op->getRegion(0).front(); }
};

class ModuleEmitter {
public:
  ModuleEmitter(clang::ASTContext &ast, mlir::MLIRContext &context);

  /// Errors go to Clang's diagnostics. After one, the module is not valid.
  mlir::OwningOpRef<mlir::ModuleOp> run(llvm::ArrayRef<const clang::FunctionDecl *> definitions);

  /// From now on, a function that cannot be emitted is no error: it is left out, with its callers.
  /// So are the `damaged` ones, and any other in which Clang recovered from an error.
  void tolerateFailures(llvm::ArrayRef<const clang::FunctionDecl *> damaged = {});
  /// Emits `decl` as if it were the one kernel, and reports nothing. Null if it cannot be one.
  mlir::OwningOpRef<mlir::ModuleOp> tryAsKernel(const clang::FunctionDecl *decl);
  /// The definitions that are in the module.
  llvm::SmallVector<const clang::FunctionDecl *> getEmitted() const;

  /// Records a call and returns the callee's op. Its body is emitted later.
  mlir::Operation *require(const clang::FunctionDecl *definition, mlir::FunctionType type,
                           Function &caller, clang::SourceLocation location);
  /// The same for a call through a pointer: the callee takes the pointer, then the arguments.
  mlir::Operation *requireDispatcher(clang::QualType signature, mlir::FunctionType type,
                                     Function &caller, clang::SourceLocation location);
  /// The value of a pointer to `definition`: a small number, never zero.
  int64_t getFunctionNumber(const clang::FunctionDecl *definition);

  /// Whether kernels take pointers, as those of OpenCL C and CUDA C do, and not spans.
  bool takesPointers() const { return isOpenCl || isCuda; }
  /// Whether `field` is a pointer that lies in a buffer, where it is only an opaque word.
  bool isHostPointer(const clang::FieldDecl *field) const { return hostPointers.contains(field); }
  /// The address, in `function`, of a variable for which `isLaunchVariable` holds.
  mlir::Value getStatic(Function &function, const clang::VarDecl *variable);
  /// The overload in the built-in library with just these parameters; else null.
  const clang::FunctionDecl *findLibraryFunction(llvm::StringRef name,
                                                 llvm::ArrayRef<clang::QualType> types) const;
  /// Drops the kernels that reach `function`, with a warning; an error if no kernel is left.
  void leaveOut(const Function *function, clang::SourceLocation location,
                const llvm::Twine &message);

  /// Unknown inside a system header, so that inlining puts the user's line there.
  mlir::Location locate(clang::SourceLocation location) const;
  bool isInSystemHeader(clang::SourceLocation location) const;
  std::string quote(clang::QualType type) const;
  std::string nameOf(const clang::NamedDecl *decl) const;

  void error(clang::SourceLocation location, const llvm::Twine &message) const;
  void note(clang::SourceLocation location, const llvm::Twine &message) const;
  /// An error inside `function`, at the user's nearest line, with the call chain as notes.
  void error(const Function &function, clang::SourceLocation location, const llvm::Twine &message);

  clang::ASTContext &ast;
  mlir::MLIRContext &context;
  const bool isOpenCl, isCuda;
  /// The first error in each function, as it is written, that passed for host code.
  llvm::DenseMap<const clang::FunctionDecl *, clang::StoredDiagnostic> hiddenErrors;

private:
  struct Dispatcher {
    clang::QualType signature;
    Function *function;
    llvm::MapVector<int64_t, mlir::Operation *> targets;
  };

  /// A kernel's by-value aggregate, used in place unless something turns out to write to it.
  struct AggregateParameter {
    Function *kernel;
    const clang::VarDecl *decl;
    mlir::Value address;
  };

  struct Omission {
    /// Null for a kernel that was never declared.
    const Function *function;
    clang::SourceLocation location;
    std::string message;
  };

  // Kernels.cpp
  void declareKernels(llvm::ArrayRef<const clang::FunctionDecl *> definitions);
  void explainTemplates(llvm::ArrayRef<const clang::FunctionDecl *> templates) const;
  bool checkKernel(const clang::FunctionDecl *decl) const;
  void declareKernel(const clang::FunctionDecl *decl);
  void defineKernel(Function &kernel);
  void copyIfWritten(const AggregateParameter &parameter);

  // Parameters.cpp
  void findHostPointers(clang::QualType type, bool isInBuffer);
  mlir::Value passParameter(FunctionEmitter &emitter, const clang::VarDecl *decl,
                            clang::QualType type, llvm::StringRef name);
  void passMembers(FunctionEmitter &emitter, const clang::VarDecl *decl, const Place &own,
                   const std::string &name, llvm::function_ref<Place(const Place &)> getGiven);

  // Statics.cpp
  void checkPointers(const PointsTo &pointers);
  void resolveStatics(const PointsTo &pointers);
  mlir::Value defineStatic(Function &kernel, const clang::VarDecl *variable, bool isWritten);

  // Lockstep.cpp
  void keepWarpsInStep(const PointsTo &pointers);

  // FunctionPointers.cpp
  void findTargets(Dispatcher &dispatcher);
  void defineDispatcher(const Dispatcher &dispatcher) const;

  // Errors.cpp
  void error(const Function &function, mlir::Operation *op, const llvm::Twine &message);

  // ModuleEmitter.cpp
  bool refuseHostCode(const Function &function);
  void reportOmissions(size_t kernelCount);
  /// Those that were not left out.
  llvm::SmallVector<Function *> getLiveFunctions();
  void defineFunctions();
  void leaveOutFailures();
  Function &declare(const clang::FunctionDecl *decl, mlir::FunctionType type, Function &caller,
                    clang::SourceLocation location);
  std::string mangle(const clang::FunctionDecl *decl) const;
  void refuseRecursion(Function &function, llvm::DenseMap<Function *, bool> &isActive);

  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::SymbolTable symbols;
  std::unique_ptr<clang::MangleContext> mangler;
  /// Kernels first. Also the work list.
  std::deque<Function> functions;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> called;
  llvm::MapVector<const clang::FunctionDecl *, int64_t> functionNumbers;
  std::deque<Dispatcher> dispatchers;
  llvm::SmallVector<AggregateParameter> aggregateParameters;
  llvm::SmallPtrSet<const clang::FieldDecl *, 4> hostPointers;
  llvm::SmallVector<Omission> omissions;
  bool toleratesFailures = false;
  llvm::SmallPtrSet<const clang::FunctionDecl *, 4> damaged;
  llvm::SmallPtrSet<const Function *, 4> failures;
  /// One call into a library can fail in many of its functions. Only the first is reported.
  llvm::DenseSet<clang::SourceLocation> reportedLines;
};

} // namespace dcc
