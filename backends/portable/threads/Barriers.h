// What the portable passes tell each other about barriers.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc::portable {

/// Marks a block barrier that the source does not have. It lets the other threads catch up with
/// the program text, and must not count as their arrival at any barrier of the source.
inline constexpr llvm::StringLiteral kCatchUpAttr = "portable.catch_up";

inline bool isCatchUp(mlir::Operation *op) { return op->hasAttr(kCatchUpAttr); }

/// Marks a warp barrier that the source does not have, where lanes that tile barriers have parted
/// come together again. Those at the earliest such place go on first.
inline constexpr llvm::StringLiteral kRejoinAttr = "portable.rejoin";

inline bool isRejoin(mlir::Operation *op) { return op->hasAttr(kRejoinAttr); }

inline bool isSourceBarrier(mlir::Operation *op) {
  return isBarrier(op) && !isCatchUp(op) && !isRejoin(op);
}

inline constexpr int32_t kWholeBlock = 1 << 30;

/// A barrier waits for a run of this many threads, in the order of their ranks. Named barriers are
/// reached by whole warps, and count as a warp's.
inline int32_t getGroupSize(mlir::Operation *barrier) {
  if (auto tile = llvm::dyn_cast<TileBarrierOp>(barrier))
    return static_cast<int32_t>(tile.getThreads());
  auto scoped = llvm::dyn_cast<BarrierOp>(barrier);
  return !scoped || scoped.getScope() == Scope::Warp ? kWarpSize : kWholeBlock;
}

/// Whether letting groups of one size go on in different rounds can divide a group of another.
inline bool splits(int32_t released, int32_t group) {
  return released != kWholeBlock && released % group != 0;
}

} // namespace dcc::portable
