// The cost model: how far a kernel is worth coarsening, and for which launches.
#pragma once

#include "backends/specialize/Version.h"

namespace dcc::specialize {

/// For a GPU, best first.
llvm::SmallVector<Version> planVersions(KernelOp kernel, bool reassociates);

/// The rows that a CPU should run together.
int32_t planRows(KernelOp kernel);

} // namespace dcc::specialize
