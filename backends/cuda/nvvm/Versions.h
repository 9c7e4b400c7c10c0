// Tells LLVM what a version may assume, and the runtime what it asks of a launch.
#pragma once

#include "backends/cuda/nvvm/Signature.h"

namespace dcc::cuda {

/// Does nothing for a kernel that serves every launch. `entry` is its row of `kEntriesAttr`.
void applyVersion(KernelOp kernel, const Signature &signature, mlir::FunctionOpInterface function,
                  mlir::NamedAttrList &entry);

} // namespace dcc::cuda
