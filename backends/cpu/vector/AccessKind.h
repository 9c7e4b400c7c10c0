// Which instructions serve a load or store, given how its address varies.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Variation.h"

namespace dcc::cpu {

enum class AccessKind : uint8_t {
  /// All lanes have one address.
  Scalar,
  /// The lanes' elements are adjacent, rising or falling.
  Contiguous,
  /// They are a few elements apart: wide accesses and shuffles.
  Interleaved,
  Gathered,
};

/// For a likely stride, this is the kind to use once the guess has been checked.
inline AccessKind classifyAccess(Variation address, int64_t size) {
  constexpr int64_t kMaxInterleave = 8;
  if (address.isVarying() || address.stride % size != 0)
    return AccessKind::Gathered;
  int64_t step = address.stride / size;
  if (std::abs(step) <= 1)
    return step == 0 ? AccessKind::Scalar : AccessKind::Contiguous;
  return step > 1 && step <= kMaxInterleave ? AccessKind::Interleaved : AccessKind::Gathered;
}

/// On a store that may go around the cache.
inline constexpr llvm::StringLiteral kStreamsAttr = "dccpu.streams";

/// A load or store with no order.
struct PlainAccess {
  mlir::Value address;
  /// What is loaded or stored.
  mlir::Value value;
  bool isStore;
  bool mayStream = false;

  static std::optional<PlainAccess> of(mlir::Operation *op) {
    if (auto load = llvm::dyn_cast<LoadOp>(op); load && !load.getOrder())
      return PlainAccess{load.getAddress(), load, false};
    if (auto store = llvm::dyn_cast<StoreOp>(op); store && !store.getOrder())
      return PlainAccess{store.getAddress(), store.getValue(), true, op->hasAttr(kStreamsAttr)};
    return std::nullopt;
  }

  [[nodiscard]] int64_t getSize() const { return sizeOf(value.getType()); }
};

/// An ordered load or store, as the plain one that `dc-cpu-fence-accesses` makes of it.
inline std::optional<PlainAccess> getFencedAccess(mlir::Operation *op) {
  if (auto load = llvm::dyn_cast<LoadOp>(op); load && load.getOrder() > Order::Relaxed)
    return PlainAccess{load.getAddress(), load, false};
  if (auto store = llvm::dyn_cast<StoreOp>(op); store && store.getOrder() > Order::Relaxed)
    return PlainAccess{store.getAddress(), store.getValue(), true};
  return std::nullopt;
}

/// The address of an atomic update, or of a load or store with an order; else null.
inline mlir::Value getAtomicAddress(mlir::Operation *op) {
  return PlainAccess::of(op) ? mlir::Value() : getAccessedAddress(op);
}

} // namespace dcc::cpu
