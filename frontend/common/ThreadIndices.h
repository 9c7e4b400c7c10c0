// The ops that tell a thread its place in the launch.
#pragma once

#include "frontend/common/CodeBuilder.h"

namespace dcc {

/// Gives an i32, for an axis from 0 to 2.
using IndexFunction = mlir::Value (*)(CodeBuilder &, unsigned axis);

/// Finds one by the name of its op, as "thread_id" or "block_dim". Null if unknown.
IndexFunction findIndexFunction(llvm::StringRef name);

} // namespace dcc
