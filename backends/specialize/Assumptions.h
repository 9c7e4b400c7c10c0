// The bounds checks and clamps that merged threads can be tested for beforehand.
#pragma once

#include "backends/common/Interior.h"
#include "backends/common/ThreadBuilder.h"

namespace dcc::specialize {

/// For each axis, the index of each copy along it.
using CopyIndices = std::array<llvm::SmallVector<mlir::Value>, 3>;

/// Removes from a region the comparisons that depend on the launch and `thread_id` alone.
class Assumptions final : InteriorFinder {
public:
  explicit Assumptions(mlir::Region &region);

  /// Whether they hold in every copy. The region must be as the constructor left it.
  mlir::Value buildTest(ThreadBuilder &b, const CopyIndices &indices);

private:
  struct Comparison {
    Predicate predicate;
    mlir::Value lhs, rhs;
  };
  /// A bit for each axis whose index a value depends on.
  using Axes = unsigned;
  using Copy = std::array<unsigned, 2>;

  bool isUniform(mlir::Value value) const override { return getAxes(value) == Axes{0}; }
  bool assume(Predicate predicate, mlir::Value lhs, mlir::Value rhs) override;

  /// Nothing if the value cannot be computed beforehand, or is no line in the indices.
  std::optional<Axes> getAxes(mlir::Value value) const;
  std::optional<Axes> findAxes(mlir::Operation *op) const;
  mlir::Value evaluate(ThreadBuilder &b, mlir::Value value, const CopyIndices &indices, Copy copy);

  llvm::SmallVector<Comparison> comparisons;
  mutable llvm::DenseMap<mlir::Value, std::optional<Axes>> axes;
  llvm::DenseMap<std::tuple<mlir::Value, unsigned, unsigned>, mlir::Value> evaluated;
};

} // namespace dcc::specialize
