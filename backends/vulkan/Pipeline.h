// The pipeline from prepared kernels to the spirv dialect, for Vulkan, Metal and HLSL.
#pragma once

#include "backends/vulkan/Target.h"
#include "mlir/IR/DialectRegistry.h"
#include "passes/Pipeline.h"

namespace dcc {

/// Takes the output of `buildPreparePipeline`, and leaves one `spirv.module` for each kernel.
/// With `bindTables`, the host must supply the large tables, as dcc's runtime does.
void buildLowerToSpirvPipeline(mlir::OpPassManager &pm, vulkan::Target target,
                               bool bindTables = false);

/// Registers the backend's passes, and the whole way from a frontend as `dc-lower-to-spirv`.
void registerSpirvPipeline();

/// Adds the `spirv` dialect, whose header is slow to compile.
void registerSpirvDialect(mlir::DialectRegistry &registry);

} // namespace dcc
