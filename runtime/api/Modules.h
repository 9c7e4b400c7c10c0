// What stands behind the handles of modules and kernels.
#pragma once

#include "runtime/module/Module.h"

#include <atomic>
#include <memory>

struct dc_module;

namespace dcc::api {

/// It lives until no device has any of it loaded.
struct Code {
  runtime::Module module;
  /// Tells devices that they may unload it.
  std::atomic<bool> isClosed = false;
};

} // namespace dcc::api

// NOLINTBEGIN(readability-identifier-naming): the C API's names
struct dc_kernel {
  const dc_module &module;
  const dcc::runtime::Kernel &kernel;
};

struct dc_module {
  std::shared_ptr<dcc::api::Code> code;
  std::string description;
  std::vector<dc_kernel> kernels;
};
// NOLINTEND(readability-identifier-naming)
