// The CPU driver.
#pragma once

#include "runtime/Device.h"

namespace dcc::runtime {

inline constexpr int kMaxCpuWorkers = 1024;

Result<std::unique_ptr<Device>> openCpuDevice(const DeviceOptions &options);

} // namespace dcc::runtime
