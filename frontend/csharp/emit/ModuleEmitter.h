// Makes a module of kernels, and of the functions that they call.
#pragma once

#include "frontend/csharp/meaning/Kernels.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace dcc::csharp {

/// The library's code has no location, and so takes that of its call.
mlir::Location locate(mlir::MLIRContext &context, Position position);

/// The type of a value that is no aggregate.
mlir::Type scalarType(mlir::MLIRContext &context, const Type *type);

class ModuleEmitter {
public:
  /// What `Kernel.Barrier()` is where the dialect has no such scope.
  struct CountedBarrier {
    bool isNamed = false;
    /// Zero for any other scope.
    int32_t threads = 0;
    auto operator<=>(const CountedBarrier &) const = default;
  };

  ModuleEmitter(mlir::MLIRContext &context, Messages &messages, bool isThreadIdLocal);

  void emitKernel(const Kernel &kernel);
  /// Its parameters: the address of an aggregate result, `this`, its own, then what it captures.
  mlir::Operation *require(const Function *function);
  /// The variables of the functions around a local one that it, or one that it calls, names.
  const llvm::SetVector<const Variable *> &capturesOf(const Function *function);

  mlir::MLIRContext &context;
  Messages &messages;
  const bool isThreadIdLocal;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// That of the kernel in hand.
  CountedBarrier barrier;

private:
  /// Emits the body of each function that `require` has only declared.
  void defineRequired();

  std::map<std::pair<const Function *, CountedBarrier>, mlir::Operation *> functions;
  std::vector<std::pair<const Function *, mlir::Operation *>> undefined;
  std::map<const Function *, llvm::SetVector<const Variable *>> captures;
};

} // namespace dcc::csharp
