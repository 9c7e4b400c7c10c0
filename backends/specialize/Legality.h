// Which kernels may have their threads regrouped, merged and reordered.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc::specialize {

/// Whether its threads meet only at barriers within a block, and in relaxed updates.
bool isIndependent(KernelOp kernel);

/// Of an independent kernel: whether its threads have no use for their block.
bool mayMergeThreads(KernelOp kernel);

/// Of an independent kernel: whether neighbouring blocks can run in lockstep.
bool mayMergeBlocks(KernelOp kernel, Axis axis);

/// Whether every thread that runs does so on purpose, so that the kernel may start to use its
/// block. Otherwise the backend would no longer turn away the threads that fill up the last block.
bool mayUseBlock(KernelOp kernel);

} // namespace dcc::specialize
