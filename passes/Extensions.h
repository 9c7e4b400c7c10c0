// The places in dcc's pipelines where a plugin can add passes. docs/plugins.md has an example.
#pragma once

#include "llvm/Support/Error.h"

#include <functional>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace dcc {

enum class PipelinePoint : uint8_t {
  /// On each kernel. It has no calls and its variables are values, but it is not yet optimised.
  Inlined,
  /// On each kernel, as every backend gets it.
  Prepared,
  /// On each kernel for the CPU, in `dccpu.lanes` and about to be vectorised.
  CpuLanes,
  /// On the module, in the LLVM dialect.
  CpuLowered,
  /// On the module, whose `gpu.module` is in the NVVM dialect.
  CudaLowered,
};

/// Has every pipeline that is built from now on call `addPasses` at `point`.
void extendPipeline(PipelinePoint point, std::function<void(mlir::OpPassManager &)> addPasses);

/// The same from text, `POINT=PASSES`, as in `cpu-lanes=cse,canonicalize`.
llvm::Error extendPipeline(llvm::StringRef request);

/// What a pipeline calls at `point`.
void addExtensions(PipelinePoint point, mlir::OpPassManager &pm);

} // namespace dcc
