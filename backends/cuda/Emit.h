// From the NVVM dialect to PTX.
#pragma once

#include "backends/cuda/Toolkit.h"
#include "backends/llvm/CodeGen.h"
#include "mlir/IR/BuiltinOps.h"

namespace dcc {

/// The first GPU whose threads each make progress, and that has scoped loads and stores.
inline constexpr llvm::StringLiteral kOldestCudaArchitecture = "sm_70";

/// Whether `name` is as `sm_90`, known to LLVM, and not too old.
bool isCudaArchitecture(llvm::StringRef name);

/// `lowered` comes from `buildLowerToNVVMPipeline`. Errors are diagnostics.
mlir::FailureOr<std::string> emitPtx(mlir::ModuleOp lowered, llvm::StringRef architecture,
                                     const CudaToolkit &toolkit, Optimization optimization);

} // namespace dcc
