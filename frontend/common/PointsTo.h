// What each pointer may point into, in a module as a frontend emits it.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

namespace dcc {

/// Follows pointers through calls and through memory. It tells neither the calls of a function
/// apart, nor the members of an object, so it may name a root that a pointer never has.
class PointsTo {
public:
  explicit PointsTo(mlir::ModuleOp module);

  /// The ops that make the roots.
  llvm::ArrayRef<mlir::Operation *> getRoots(mlir::Value pointer) const;

private:
  using Roots = llvm::SmallSetVector<mlir::Operation *, 2>;

  void visit(mlir::Operation *op, const mlir::SymbolTable &symbols);
  void flow(mlir::Value from, mlir::Value to);
  void add(Roots &to, llvm::ArrayRef<mlir::Operation *> more);

  llvm::DenseMap<mlir::Value, Roots> roots;
  /// Those of the pointers that are stored in a root, or that a function returns.
  llvm::DenseMap<mlir::Operation *, Roots> contents;
  bool hasGrown = true;
};

} // namespace dcc
