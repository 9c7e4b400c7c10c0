// The counters of loops.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <optional>

namespace dcc {

/// What each trip adds to a value that a loop carries. `amount` comes from outside the loop.
struct Step {
  mlir::Value amount;
  bool isSubtracted = false;
  bool operator==(const Step &) const = default;
};

/// `carried` is an argument of the region that holds the loop's test.
std::optional<Step> getStep(mlir::BlockArgument carried);

/// The test of a loop that ends in no other way than by `<`, `<=`, `>` or `>=`; else null.
mlir::arith::CmpIOp getOnlyTest(mlir::scf::WhileOp loop);

/// A loop of the form `for (k = start; k < bound; k += step)`, or with another ordering.
struct CountedLoop {
  mlir::scf::WhileOp loop;
  /// `k`, as the body sees it.
  mlir::Value counter;
  mlir::Value start, bound;
  Step step;
  /// With the counter on its left.
  mlir::arith::CmpIPredicate predicate;

  static std::optional<CountedLoop> match(mlir::Operation *op);

  /// Whether `value` is defined in the loop.
  [[nodiscard]] bool contains(mlir::Value value) const;
};

} // namespace dcc
