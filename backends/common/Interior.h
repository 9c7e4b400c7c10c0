// Finds the comparisons that hold away from the edges of a launch, and removes them.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace dcc {

/// Takes each branch to go to its busier side, and each clamp to leave its index alone. A subclass
/// says which comparisons it can test for beforehand.
class InteriorFinder {
public:
  explicit InteriorFinder(mlir::Region &region);
  virtual ~InteriorFinder() = default;

  /// Goes once through the region, and returns the number of comparisons and clamps removed.
  unsigned removeComparisons();

protected:
  using Predicate = mlir::arith::CmpIPredicate;

  [[nodiscard]] virtual bool isUniform(mlir::Value value) const = 0;
  [[nodiscard]] virtual bool isRarelyTaken(mlir::scf::IfOp) const { return false; }

  /// Returns whether the region will only run if the comparison holds. It is never `eq`.
  virtual bool assume(Predicate predicate, mlir::Value lhs, mlir::Value rhs) = 0;

private:
  void visit(mlir::Operation *op);
  void prefer(mlir::Value condition, bool value);
  void removeComparison(mlir::arith::CmpIOp compare, bool value);
  void removeClamp(mlir::Operation *clamp, Predicate keepsIndex);

  mlir::Region &region;
  /// A rough measure of the work that each region does.
  llvm::DenseMap<mlir::Region *, int64_t> weights;
  llvm::DenseSet<mlir::Operation *> preferred;
  unsigned removed = 0;
};

} // namespace dcc
