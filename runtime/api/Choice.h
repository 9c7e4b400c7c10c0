// Which device a program gets.
#pragma once

#include "runtime/Device.h"

namespace dcc::api {

struct Choice {
  std::unique_ptr<runtime::Device> device;
  std::string backend;
  std::string reason;
};

/// Notes that the program has code for `backend`. It may be called before `main`.
void announceBackend(std::string_view backend);

/// The first GPU of CUDA, Vulkan and OpenCL that the program has code for; or else the CPU. Until
/// some code has been announced, any backend will do.
Result<Choice> openBestDevice(int workers);

Result<Choice> openNamedDevice(std::string_view backend, const runtime::DeviceOptions &options);

} // namespace dcc::api
