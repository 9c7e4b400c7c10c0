// What is known of the lowest bits of integers and addresses.
#pragma once

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/KnownBits.h"

namespace dcc::specialize {

/// Spans are taken to be aligned as a version's are.
class LowBits {
public:
  /// Wide enough for the widest access.
  static constexpr unsigned kBits = 4;

  /// Takes `value` to be a multiple of a power of two. Call it before anything is asked.
  void assumeMultiple(mlir::Value value, uint64_t factor);

  llvm::KnownBits operator[](mlir::Value value);

private:
  llvm::KnownBits compute(mlir::Operation *op);

  llvm::DenseMap<mlir::Value, llvm::KnownBits> known;
};

} // namespace dcc::specialize
