// What a Vulkan image may say beyond `vulkan_abi.h`, if its code is not dcc's own.
#pragma once

namespace dcc::abi {

/// A value of the entry. If set, the code has none of the specialisation constants, and so takes
/// only its own block, and only one dispatch.
inline constexpr char kFixedLaunch[] = "fixed_launch";

/// A feature is this, and then the number of a bit of `VkSubgroupFeatureFlags`.
inline constexpr char kSubgroupFeature[] = "subgroupOperation";

} // namespace dcc::abi
