// From the LLVM dialect to machine code.
#pragma once

#include "backends/cpu/Target.h"
#include "mlir/IR/BuiltinOps.h"

namespace dcc {

enum class CpuOutput : uint8_t {
  LlvmIr,
  Assembly,
  /// The shared object that `runtime/abi/cpu_abi.h` describes.
  Image,
};

/// `lowered` comes from `buildLowerToCpuPipeline`, for the same target. Errors are diagnostics.
mlir::FailureOr<std::string> emitCpu(mlir::ModuleOp lowered, const CpuTarget &target,
                                     unsigned optLevel, CpuOutput output);

} // namespace dcc
