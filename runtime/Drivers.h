// The backends that this runtime can run.
#pragma once

#include "runtime/Device.h"

#include <string_view>

namespace dcc::runtime {

struct Driver {
  std::string_view backend;
  /// `options.index` is below the count of devices.
  Result<std::unique_ptr<Device>> (*open)(const DeviceOptions &options);
  /// At least 1, or an error that says why this machine has none. Null if there is always just one.
  Result<int> (*countDevices)() = nullptr;
};

/// The CPU, and then the others from the fastest on.
std::span<const Driver> allDrivers();

Result<const Driver *> findDriver(std::string_view backend);

Result<int> countDevices(const Driver &driver);

/// Refuses an index that no device of `driver` has.
Result<std::unique_ptr<Device>> openDevice(const Driver &driver, const DeviceOptions &options);

/// The images of `module` that hold `kernel` for `backend`; at least one.
Result<std::vector<const Image *>> findImages(const Module &module, const Kernel &kernel,
                                              std::string_view backend);

} // namespace dcc::runtime
