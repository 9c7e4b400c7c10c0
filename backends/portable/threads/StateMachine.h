// Runs a kernel in rounds, in each of which a thread goes on to its own next barrier.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "llvm/ADT/SetVector.h"

namespace dcc::portable {

using GroupSizes = llvm::SmallSetVector<int32_t, 4>;

/// Threads stop at the barriers that have a size in `stopping`, and where lanes rejoin. The other
/// barriers stay.
void runInRounds(KernelOp kernel, const GroupSizes &stopping, int32_t maxBlockThreads);

} // namespace dcc::portable
