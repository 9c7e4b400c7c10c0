#include "runtime/Drivers.h"

#include "runtime/cpu/CpuDevice.h"
#include "runtime/cuda/CudaDevice.h"
#include "runtime/opencl/OpenClDevice.h"
#include "runtime/vulkan/VulkanDevice.h"

#include <algorithm>

namespace dcc::runtime {

static constexpr Driver kDrivers[] = {
    {"cpu", openCpuDevice},
    {"cuda", openCudaDevice, countCudaDevices},
    {"vulkan", openVulkanDevice, countVulkanDevices},
    {"opencl", openOpenClDevice, countOpenClDevices},
};

std::span<const Driver> allDrivers() { return kDrivers; }

Result<const Driver *> findDriver(std::string_view backend) {
  for (const Driver &driver : kDrivers)
    if (driver.backend == backend)
      return &driver;
  return Error{ErrorCode::Usage, concat("this dcc has no '", backend, "' backend"),
               "it has: " + join(kDrivers, ", ", [](const Driver &d) { return d.backend; })};
}

Result<int> countDevices(const Driver &driver) {
  return driver.countDevices ? driver.countDevices() : 1;
}

Result<std::unique_ptr<Device>> openDevice(const Driver &driver, const DeviceOptions &options) {
  int count = DCC_TRY(countDevices(driver));
  if (options.index < 0 || options.index >= count)
    return Error{ErrorCode::Unsupported,
                 concat("there is no ", driver.backend, " device ", options.index,
                        ": this machine has ", count, ", numbered from 0"),
                 "'dcc devices' lists them"};
  return driver.open(options);
}

Result<std::vector<const Image *>> findImages(const Module &module, const Kernel &kernel,
                                              std::string_view backend) {
  std::vector<const Image *> images;
  for (const Image &image : module.images)
    if (image.backend == backend && std::ranges::count(image.kernels, kernel.name) > 0)
      images.push_back(&image);
  if (!images.empty())
    return images;
  return Error{ErrorCode::Unsupported,
               concat("kernel '", kernel.name, "' has no code for the '", backend, "' backend"),
               "check its dc::backends attribute, and the --backends that it was compiled with"};
}

} // namespace dcc::runtime
