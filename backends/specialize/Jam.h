// Runs several copies of a thread's code in lockstep, as one thread.
#pragma once

#include "dialects/dotcompute/Types.h"
#include "passes/analysis/Variation.h"

namespace dcc::specialize {

/// What differs between copies of a region that are given other indices along one axis: those of
/// `thread_id` and `block_id`. A shared array differs unless every copy fills it alike.
class Copies {
public:
  Copies(mlir::Region &region, Axis axis);

  /// A stride is for one step of the index.
  Variation operator[](mlir::Value value) const { return (*variation)[value]; }

  /// Whether `op` is a branch or loop at which the copies can part ways.
  [[nodiscard]] bool partAt(mlir::Operation *op) const;

  /// Whether `op` is inside such a one.
  [[nodiscard]] bool haveParted(mlir::Operation *op) const;

private:
  bool findOwnArrays();

  mlir::Region &region;
  llvm::DenseSet<mlir::Operation *> ownArrays;
  std::optional<VariationAnalysis> variation;
};

/// Replaces the code of `region` with a copy for each of `indices`, which come from outside it.
/// The copies may not part ways around a barrier.
void jam(mlir::Region &region, Axis axis, mlir::ValueRange indices);

} // namespace dcc::specialize
