// The backends that this runtime can run.
#pragma once

#include "runtime/Device.h"

#include <string_view>

namespace dcc::runtime {

struct Driver {
  std::string_view backend;
  Result<std::unique_ptr<Device>> (*open)(const DeviceOptions &options);
};

std::span<const Driver> allDrivers();

Result<const Driver *> findDriver(std::string_view backend);

/// The image of `module` that holds `kernel` for `backend`.
Result<const Image *> findImage(const Module &module, const Kernel &kernel,
                                std::string_view backend);

} // namespace dcc::runtime
