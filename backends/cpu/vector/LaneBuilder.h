// The state of the vectoriser, and the vector idioms that all its parts use.
#pragma once

#include "backends/cpu/dialect/Ops.h"
#include "mlir/IR/Builders.h"

namespace dcc::cpu {

/// One vector for each part of the group. As a mask, none means that every lane runs.
using Parts = llvm::SmallVector<mlir::Value, 4>;

/// Builds the vector code for one `dccpu.lanes`. An *original* is a value in that op, or above it.
///
/// An affine original becomes one scalar, the first lane's, even if that lane is idle. Any other
/// becomes `Parts`, in which idle lanes hold anything, poison too, and a pointer is an i64.
/// Code is only ever reached if at least one lane runs, so uniform ops need no mask.
class LaneBuilder : public mlir::ImplicitLocOpBuilder {
public:
  explicit LaneBuilder(LanesOp lanes);

  const VariationAnalysis variation;
  const int64_t width;
  const int64_t partCount;
  /// The lanes that run the code being built.
  Parts mask;

  void define(mlir::Value original, mlir::ValueRange values) { defined[original] = values; }
  /// The first lane's value of an affine original.
  [[nodiscard]] mlir::Value getFirst(mlir::Value original) const;
  /// Every lane's value of any original.
  Parts getParts(mlir::Value original);
  mlir::Value getPart(mlir::Value original, int64_t part);

  Parts forEachPart(llvm::function_ref<mlir::Value(int64_t part)> build) const;
  /// Null if every lane runs.
  [[nodiscard]] mlir::Value getMask(int64_t part) const {
    return mask.empty() ? nullptr : mask[part];
  }
  /// The running lanes for which `condition` holds.
  Parts narrowMask(const Parts &condition);
  /// `value` in the running lanes, and `otherwise` in the idle ones.
  Parts whereRunning(const Parts &value, mlir::Value otherwise);
  /// Bit n says whether lane n runs.
  mlir::Value getMaskBits();

  /// With `perLane` elements for each lane of a part.
  mlir::VectorType getVectorType(mlir::Type scalar, int64_t perLane = 1);
  /// A scalar, or a vector with `value` in every lane. It is truncated to fit.
  mlir::Value constant(mlir::Type type, int64_t value);
  /// `{first, first + step, ...}`
  mlir::Value steps(mlir::Type element, int64_t first, int64_t step);
  mlir::Value splat(mlir::Value scalar);
  mlir::Value select(mlir::Value condition, mlir::Value whenTrue, mlir::Value whenFalse);
  mlir::Value negate(mlir::Value condition);
  /// The integer with one bit for each lane of a vector of i1.
  mlir::Value toBits(mlir::Value conditions);
  mlir::Value any(const Parts &conditions);
  /// Element i of the result is element `source(i)` of `vector`.
  mlir::Value shuffle(mlir::Value vector, int64_t count,
                      llvm::function_ref<int64_t(int64_t)> source);
  /// Joins vectors of one type.
  mlir::Value concatenate(Parts vectors);
  Parts split(mlir::Value whole);

  mlir::Value toLlvmPointer(mlir::Value pointer);

private:
  llvm::DenseMap<mlir::Value, Parts> defined;
};

} // namespace dcc::cpu
