// Puts kernels end to end, as one whose parameters are theirs, paired by name.
#pragma once

#include "dialects/dotcompute/Fusion.h"
#include "dialects/dotcompute/Ops.h"

namespace dcc {

/// The kernels that `fusion` names. Reports those that no single launch could run.
mlir::FailureOr<llvm::SmallVector<KernelOp>> findStages(const Fusion &fusion,
                                                        mlir::ModuleOp module);

/// Adds the kernel at the end of the stages' module. Reports parameters that do not pair.
mlir::FailureOr<KernelOp> joinStages(const Fusion &fusion, llvm::ArrayRef<KernelOp> stages);

/// Null if there is none.
mlir::BlockArgument findParameter(KernelOp kernel, llvm::StringRef name);

} // namespace dcc
