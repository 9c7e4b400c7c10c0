// How a launch fits on a device. Nothing here calls Vulkan.
#pragma once

#include "runtime/Device.h"
#include "runtime/abi/vulkan_abi.h"
#include "runtime/vulkan/Gpu.h"

namespace dcc::runtime::vulkan {

/// A buffer's size is a multiple of this, so that a shader can read its last bytes as a whole cell.
inline constexpr uint64_t kMaxCellBytes = 8;

struct Plan {
  /// One buffer on the device: `resident`, or else a copy of `host` from byte `start` on.
  struct Storage {
    std::span<char> host;
    uint64_t start = 0;
    uint64_t bytes = 0;
    const runtime::Buffer *resident = nullptr;
  };
  struct Binding {
    size_t storage = 0;
    uint64_t offset = 0;
    uint64_t range = 0;
  };
  /// A part of the grid that is within the device's limits.
  struct Dispatch {
    Extent first, count;
  };

  std::vector<Storage> storage;
  /// One for each buffer of the layout.
  std::vector<Binding> bindings;
  /// The specialisation constants, by ID.
  std::vector<uint32_t> constants;
  /// The argument block, for the dispatch that starts at block 0.
  std::vector<char> arguments;
  std::vector<Dispatch> dispatches;
};

/// Refuses a launch that is beyond the device's limits.
Result<Plan> planLaunch(const Gpu &gpu, const Kernel &kernel, const abi::VulkanLayout &layout,
                        const Geometry &geometry, std::span<const Argument> arguments);

} // namespace dcc::runtime::vulkan
