// What an address points into, and where.
#pragma once

#include "dialects/dotcompute/Types.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace dcc {

/// An address as `base + sum(index * scale) + bytes`, with signed indices.
struct AddressForm {
  struct Term {
    mlir::Value index;
    int64_t scale;
    bool operator==(const Term &) const = default;
  };

  /// The first pointer that is no `offset`: a root, unless control flow chooses it.
  mlir::Value base;
  llvm::SmallVector<Term, 2> terms;
  int64_t bytes = 0;

  /// Follows `offset` ops alone, so the sum is exact.
  static AddressForm of(mlir::Value address);

  /// Also expands index arithmetic: `p[3 * i + 1]` has the term `i`. That arithmetic may wrap, so
  /// the result serves only `bytesFrom`.
  static AddressForm expanded(mlir::Value address);

  /// `*this - other`, if that is a constant.
  [[nodiscard]] std::optional<int64_t> bytesFrom(const AddressForm &other) const;
};

/// Whether `pointer` is the start of a span, parameter, table, or shared or local array.
bool isRoot(mlir::Value pointer);

/// The values that an `offset`, a `select`, a branch or a loop passes on as `pointer`; none if it
/// comes from elsewhere. This serves for a value of any type.
llvm::SmallVector<mlir::Value, 2> getSources(mlir::Value pointer);

/// Every root that `address` can point into, through selects, branches and loops. A pointer that
/// was loaded from memory stands for itself.
llvm::SmallVector<mlir::Value, 2> getRoots(mlir::Value address);

/// Whether no result of `getRoots` is a pointer that was loaded from memory.
bool hasKnownRoots(mlir::Value address);

/// The one root that `address` points into, or null.
mlir::Value getUniqueRoot(mlir::Value address);

/// Whether two results of `getRoots` can share a byte. Any two spans can.
bool mayOverlap(mlir::Value lhsRoot, mlir::Value rhsRoot);

/// A load or store, by its address operand.
struct Access {
  mlir::OpOperand *address;
  mlir::Type type;
};

/// The loads and stores at offsets from `pointer`; nothing if it escapes to any other use.
std::optional<llvm::SmallVector<Access>> getAccesses(mlir::Value pointer);

/// The address of a load, a store or an atomic; else null.
mlir::Value getAccessedAddress(mlir::Operation *op);

/// The type that a load, a store or an atomic moves.
mlir::Type getAccessedType(mlir::Operation *access);

/// Nothing for a plain load or store, and for an op that is no access.
std::optional<Order> getOrder(mlir::Operation *op);

/// The size of a shared, local or constant array; nothing for any other pointer.
std::optional<int64_t> getArrayBytes(mlir::Value root);

/// Applies the offsets of `pointer` to another base.
mlir::Value rebase(mlir::OpBuilder &builder, mlir::Value pointer, mlir::Value base);

/// An index as it was before it was converted to 32 or 64 bits.
mlir::Value stripCasts(mlir::Value index);

/// The spans that a kernel writes through their own parameters.
class WrittenSpans {
public:
  explicit WrittenSpans(mlir::Operation *kernel);

  /// Whether `address` is in a span that only changes if it overlaps another, or from outside.
  [[nodiscard]] bool excludes(mlir::Value address) const;

private:
  llvm::SmallVector<mlir::Value> spans;
  /// A store goes through a pointer of unknown origin.
  bool mayBeAny = false;
};

/// Whether only the threads of one block can reach `address`.
bool isWithinBlock(mlir::Value address);

} // namespace dcc
