#pragma once

#include "runtime/Device.h"
#include "runtime/abi/vulkan_abi.h"
#include "runtime/vulkan/Pipeline.h"

namespace dcc::runtime::vulkan {

/// What an image holds.
struct Shader {
  Owned<VkShaderModule> code;
  std::string entryPoint;
  abi::VulkanLayout layout;
  std::string tables;
  bool takesFirstCells;
  /// As `abi::kFixedLaunch` says.
  bool isFixed;
  std::unique_ptr<Pipeline::Cache> compiled = std::make_unique<Pipeline::Cache>();
};

/// Compiles the kernel for this launch, and copies its arguments to the device.
Result<std::unique_ptr<Launch>> createVulkanLaunch(Context &context, Shader &shader,
                                                   const Kernel &kernel, const Geometry &geometry,
                                                   std::span<const Argument> arguments);

} // namespace dcc::runtime::vulkan
