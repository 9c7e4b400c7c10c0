// The pipeline from prepared kernels to the NVVM dialect.
#pragma once

#include "passes/Pipeline.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace dcc {

struct CudaPipelineOptions : mlir::PassPipelineOptions<CudaPipelineOptions> {
  Option<unsigned> optLevel{*this, "opt-level", llvm::cl::desc("0 to 3"), llvm::cl::init(3)};
  Option<FloatMode> fp{*this, "fp", llvm::cl::desc("The floating-point mode"),
                       llvm::cl::init(FloatMode::Default), floatModeValues()};
  Option<unsigned> maxRegisters{*this, "max-registers",
                                llvm::cl::desc("For kernels with no such hint; 0 is no limit"),
                                llvm::cl::init(0)};
  Option<bool> lineInfo{*this, "line-info", llvm::cl::desc("Keep source lines"),
                        llvm::cl::init(false)};
  Option<bool> overlapVersions{
      *this, "overlap-versions",
      llvm::cl::desc("Add the entries that the runtime needs for overlapping spans"),
      llvm::cl::init(false)};
  Option<bool> fastVersions{*this, "fast-versions",
                            llvm::cl::desc("Add the entries that only some launches can use"),
                            llvm::cl::init(false)};
};

/// Takes the output of `buildPreparePipeline`. Leaves the kernels that are for CUDA, with `dccuda`
/// ops in place of their warp operations and all but their named barriers.
void buildCudaSyncPipeline(mlir::OpPassManager &pm);

/// Takes the output of `buildPreparePipeline`, and leaves one `gpu.module`.
void buildLowerToNVVMPipeline(mlir::OpPassManager &pm, const CudaPipelineOptions &options);

void registerCudaDialects(mlir::DialectRegistry &registry);

/// Registers the backend's passes, and the whole way from a frontend as `dc-lower-to-nvvm`.
void registerCudaPipeline();

} // namespace dcc
