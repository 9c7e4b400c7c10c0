// Uniformity and stride analysis: how a value differs between threads.
#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"

#include <functional>
#include <optional>

namespace mlir::scf {
class IfOp;
class WhileOp;
} // namespace mlir::scf

namespace dcc {

/// How a value differs between the threads of a group that compute it together. Threads that took
/// another branch, or have left the loop, do not count.
///
///     n            uniform
///     3 * i + n    strided 3     thread t has the first thread's value plus 3t, with wrapping
///     &p[i]        strided 4     an address's stride is in bytes
///     min(i, n)    likely 1      a guess, which a client may use after checking it at run time
///     p[i]         varying
struct Variation {
  enum class Kind : uint8_t { Uniform, Strided, Likely, Varying };

  Kind kind = Kind::Uniform;
  int64_t stride = 0;
  /// Strided, and neither negative nor wrapped in any thread, so widening keeps the stride.
  bool exact = false;

  static Variation uniform() { return {}; }
  static Variation index() { return {Kind::Strided, 1, true}; }
  static Variation strided(int64_t stride);
  static Variation likely(int64_t stride);
  static Variation varying() { return {Kind::Varying}; }

  [[nodiscard]] bool isUniform() const { return kind == Kind::Uniform; }
  [[nodiscard]] bool isStrided() const { return kind == Kind::Strided; }
  [[nodiscard]] bool isLikely() const { return kind == Kind::Likely; }
  [[nodiscard]] bool isVarying() const { return kind == Kind::Varying; }
  /// Whether the first thread's value determines all the others.
  [[nodiscard]] bool isAffine() const { return isUniform() || isStrided(); }

  /// What holds of a value that is this in all threads, or `other` in all threads.
  [[nodiscard]] Variation join(Variation other) const;

  bool operator==(const Variation &) const = default;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, Variation variation);

/// The variation of every value in a region of structured code. Values from outside are uniform.
class VariationAnalysis {
public:
  /// Defines the group: gives the variation of an op's results, or leaves it to the usual rules.
  using Sources = std::function<std::optional<Variation>(mlir::Operation *)>;

  VariationAnalysis(mlir::Region &region, Sources sources);

  /// The group is a block. A stride is between neighbours along x, and holds within a row.
  static std::optional<Variation> acrossBlock(mlir::Operation *op);
  /// The group is a run of neighbours along x in one block; a warp, if the kernel uses warps.
  static std::optional<Variation> alongRow(mlir::Operation *op);

  Variation operator[](mlir::Value value) const { return variations.lookup(value); }

  /// Whether the threads of a group can part ways at this `scf.if` or `scf.while`.
  [[nodiscard]] bool diverges(mlir::Operation *op) const;

private:
  void visit(mlir::Block &block);
  void visit(mlir::scf::IfOp branch);
  void visit(mlir::scf::WhileOp loop);
  [[nodiscard]] Variation transfer(mlir::Operation *op) const;
  [[nodiscard]] Variation transferInteger(mlir::Operation *op) const;

  Sources sources;
  llvm::DenseMap<mlir::Value, Variation> variations;
};

} // namespace dcc
