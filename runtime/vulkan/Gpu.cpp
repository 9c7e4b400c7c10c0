#include "runtime/vulkan/Gpu.h"

#include "runtime/abi/vulkan_foreign_abi.h"

#include <algorithm>
#include <map>
#include <optional>

namespace dcc::runtime::vulkan {

VkPhysicalDeviceFeatures2 *Features::chain() {
  core.pNext = &v11;
  v11.pNext = &v12;
  v12.pNext = &v13;
  return &core;
}

/// The features that dcc turns on, where a device has them.
static std::map<std::string_view, VkBool32 *> listFeatures(Features &features) {
  return {
      // An access out of bounds then stays within its buffer.
      {"robustBufferAccess", &features.core.features.robustBufferAccess},
      {"shaderFloat64", &features.core.features.shaderFloat64},
      {"shaderInt16", &features.core.features.shaderInt16},
      {"shaderInt64", &features.core.features.shaderInt64},
      {"storageBuffer16BitAccess", &features.v11.storageBuffer16BitAccess},
      {"scalarBlockLayout", &features.v12.scalarBlockLayout},
      {"shaderBufferInt64Atomics", &features.v12.shaderBufferInt64Atomics},
      {"shaderInt8", &features.v12.shaderInt8},
      {"shaderSharedInt64Atomics", &features.v12.shaderSharedInt64Atomics},
      {"storageBuffer8BitAccess", &features.v12.storageBuffer8BitAccess},
      // For a block whose size is a specialisation constant. Vulkan 1.3 always has it.
      {"maintenance4", &features.v13.maintenance4},
  };
}

bool Gpu::has(std::string_view feature) const {
  if (feature == "shaderSignedZeroInfNanPreserveFloat32")
    return v12.shaderSignedZeroInfNanPreserveFloat32;
  if (feature == "shaderSignedZeroInfNanPreserveFloat64")
    return v12.shaderSignedZeroInfNanPreserveFloat64;
  for (int bit = 0; v11.subgroupSupportedOperations >> bit != 0; ++bit)
    if (feature == concat(abi::kSubgroupFeature, bit))
      return (v11.subgroupSupportedOperations >> bit & 1) != 0;
  Features copy = features;
  auto flags = listFeatures(copy);
  return flags.contains(feature) && *flags[feature];
}

bool Gpu::cutsLoopsShort() const {
  return v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
         properties.driverVersion < VK_MAKE_API_VERSION(0, 26, 2, 0);
}

static Features queryFeatures(VkPhysicalDevice handle) {
  Features supported, wanted;
  api().vkGetPhysicalDeviceFeatures2(handle, supported.chain());
  auto flags = listFeatures(wanted);
  for (auto [name, flag] : listFeatures(supported))
    *flags[name] = *flag;
  return wanted;
}

static void queryProperties(Gpu &gpu) {
  auto all = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  all.pNext = &gpu.v11;
  gpu.v11.pNext = &gpu.v12;
  api().vkGetPhysicalDeviceProperties2(gpu.handle, &all);
  gpu.v11.pNext = nullptr;
  api().vkGetPhysicalDeviceMemoryProperties(gpu.handle, &gpu.memory);
}

static std::optional<Gpu> examine(VkPhysicalDevice handle) {
  Gpu gpu;
  gpu.handle = handle;
  api().vkGetPhysicalDeviceProperties(handle, &gpu.properties);
  uint32_t count = 0;
  api().vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  api().vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
  auto family = std::ranges::find_if(
      families, [](auto &each) { return (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
  if (gpu.properties.apiVersion < VK_API_VERSION_1_3 || family == families.end())
    return std::nullopt;
  gpu.queueFamily = family - families.begin();
  gpu.timestampBits = family->timestampValidBits;
  gpu.features = queryFeatures(handle);
  queryProperties(gpu);
  return gpu;
}

static int rankOf(const Gpu &gpu) {
  if (gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
    return gpu.cutsLoopsShort() ? 3 : 2;
  return gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 0 : 1;
}

Result<std::vector<Gpu>> findGpus() {
  DCC_TRY(loadApi());
  uint32_t count = 0;
  DCC_TRY(api().vkEnumeratePhysicalDevices(api().instance, &count, nullptr));
  std::vector<VkPhysicalDevice> handles(count);
  DCC_TRY(api().vkEnumeratePhysicalDevices(api().instance, &count, handles.data()));
  handles.resize(count);

  std::vector<Gpu> gpus;
  for (VkPhysicalDevice handle : handles)
    if (std::optional<Gpu> gpu = examine(handle))
      gpus.insert(std::ranges::upper_bound(gpus, rankOf(*gpu), {}, rankOf), *gpu);
  if (gpus.empty())
    return Error{ErrorCode::Unsupported, "no device has Vulkan 1.3 and a compute queue",
                 "install or update the Vulkan driver"};
  return gpus;
}

} // namespace dcc::runtime::vulkan
