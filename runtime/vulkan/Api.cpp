#include "runtime/vulkan/Api.h"

#include "runtime/support/Symbols.h"

#include <dlfcn.h>

namespace dcc::runtime::vulkan {

static Api &table() {
  static Api entryPoints;
  return entryPoints;
}

const Api &api() { return table(); }

Status check(VkResult result, std::string_view call) {
  auto failure = [&](ErrorCode code, std::string_view name, std::string remedy = {}) {
    return Error{code, concat(call, " failed with ", name), std::move(remedy)};
  };
  switch (result) {
  case VK_SUCCESS:
    return {};
  case VK_ERROR_OUT_OF_HOST_MEMORY:
    return failure(ErrorCode::LimitExceeded, "VK_ERROR_OUT_OF_HOST_MEMORY");
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    return failure(ErrorCode::LimitExceeded, "VK_ERROR_OUT_OF_DEVICE_MEMORY");
  case VK_ERROR_INITIALIZATION_FAILED:
    return failure(ErrorCode::Unsupported, "VK_ERROR_INITIALIZATION_FAILED");
  case VK_ERROR_INCOMPATIBLE_DRIVER:
    return failure(ErrorCode::Unsupported, "VK_ERROR_INCOMPATIBLE_DRIVER",
                   "install a Vulkan driver, or name its manifest in VK_ICD_FILENAMES");
  case VK_ERROR_DEVICE_LOST:
    return failure(ErrorCode::KernelFault, "VK_ERROR_DEVICE_LOST",
                   "the kernel made a bad access, or ran for longer than the driver allows");
  default:
    return failure(ErrorCode::System, concat("VkResult ", static_cast<int>(result)));
  }
}

/// Returns the first symbol that `library` lacks, or null.
static const char *resolveEntryPoints(void *library) {
#define DCC_RESOLVE(name)                                                                          \
  if (!findSymbol(library, #name, table().name.unchecked))                                         \
    return #name;
  DCC_VULKAN_ENTRY_POINTS(DCC_RESOLVE)
#undef DCC_RESOLVE
  return nullptr;
}

/// The library and the instance last as long as the process.
static Status openLibrary() {
  void *library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return Error{ErrorCode::Unsupported, concat("cannot load Vulkan: ", dlerror()),
                 "the vulkan backend needs Vulkan's loader and a driver"};
  if (const char *missing = resolveEntryPoints(library))
    return Error{ErrorCode::Unsupported, concat("Vulkan's loader is too old: it has no ", missing)};

  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "dcc";
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  return api().vkCreateInstance(&info, nullptr, &table().instance);
}

Status loadApi() {
  static const Status loaded = openLibrary();
  return loaded;
}

} // namespace dcc::runtime::vulkan
