// From the LLVM dialect to machine code.
#pragma once

#include "backends/cpu/Target.h"
#include "backends/llvm/CodeGen.h"
#include "mlir/IR/BuiltinOps.h"

namespace dcc {

enum class CpuOutput : uint8_t {
  LlvmIr,
  Assembly,
  /// The shared object that `runtime/abi/cpu_abi.h` describes.
  Image,
};

struct CpuEmitOptions {
  Optimization optimization;
  /// Whether LLVM may vectorise the loops of a kernel that has one thread.
  bool vectorizes = true;
  /// Holds the target's libraries.
  std::string sysroot;
};

/// `lowered` comes from `buildLowerToCpuPipeline`, for the same target. Errors are diagnostics.
mlir::FailureOr<std::string> emitCpu(mlir::ModuleOp lowered, const CpuTarget &target,
                                     const CpuEmitOptions &options, CpuOutput output);

} // namespace dcc
