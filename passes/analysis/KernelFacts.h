// What a launch needs to know about a kernel.
#pragma once

#include "dialects/dotcompute/Ops.h"

#include <array>

namespace dcc {

struct KernelFacts {
  /// Whether the result can depend on how threads are grouped into blocks.
  bool observesBlock = false;
  /// Whether threads need their block: its indices, memory, barriers or warps.
  bool needsBlock = false;
  bool usesWarps = false;
  bool usesDynamicShared = false;
  bool prints = false;
  /// Of its `barrier` ops; no narrower than a block.
  Scope widestBarrier = Scope::Block;
  /// Whether the kernel reads an index along x, y and z.
  std::array<bool, 3> readsAxis = {};
  int64_t sharedBytes = 0;
  int64_t localBytes = 0;
  int64_t ops = 0;

  /// The kernel's calls must have been inlined.
  static KernelFacts of(KernelOp kernel);
};

/// Whether the driver may group the threads of a launch that gives no block as it likes.
inline bool mayRunUngrouped(KernelOp kernel) {
  return !kernel.getBlockSize() && !KernelFacts::of(kernel).observesBlock;
}

/// The last barrier that some threads of its scope may go round, for all that can be proved; or
/// null.
mlir::Operation *findSkippableBarrier(KernelOp kernel);

/// The block that a launch most likely has: the declared one, or the default for the axes read.
std::array<int32_t, 3> getLikelyBlock(KernelOp kernel);

} // namespace dcc
