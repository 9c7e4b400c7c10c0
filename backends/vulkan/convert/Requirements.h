// What a shader needs from a device, in SPIR-V's words and in Vulkan's.
#pragma once

#include "backends/vulkan/convert/Interface.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace dcc::vulkan {

/// Gives a converted shader its capabilities and extensions, and `interface` its features.
void declareRequirements(mlir::spirv::ModuleOp shader, Interface &interface, Target target);

} // namespace dcc::vulkan
