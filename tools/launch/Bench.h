#pragma once

#include "runtime/Device.h"

namespace dcc::launch {

/// Warms up, times `launch` again and again, and returns a report that ends with `median_ms=`.
Result<std::string> bench(runtime::Launch &launch);

} // namespace dcc::launch
