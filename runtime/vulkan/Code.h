// An image's SPIR-V, as one device takes it.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/vulkan/Gpu.h"

#include <span>

namespace dcc::runtime::vulkan {

/// Refuses code that the device cannot run rightly. Where the device can, the result also has it
/// keep subnormal floats and round to nearest.
Result<std::vector<uint32_t>> adaptCode(const Image &image, size_t codeBytes, const Gpu &gpu);

/// Whether a span may start after its binding does. Older modules allow that only for a
/// kernel with several spans. `code` is from `adaptCode`.
bool takesFirstCells(std::span<const uint32_t> code);

} // namespace dcc::runtime::vulkan
