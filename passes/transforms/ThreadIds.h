// The two spellings of a thread's index in the launch.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc {

/// `block_id * block_dim + thread_idx` becomes `thread_id`, which needs no block.
void recognizeThreadIds(KernelOp kernel);

/// The reverse.
void expandThreadIds(KernelOp kernel);

} // namespace dcc
