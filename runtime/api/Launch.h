#pragma once

#include "runtime/Geometry.h"

#include <dotcompute/runtime.h>

namespace dcc::api {

/// Refuses a launch that cannot be right, whatever its arguments hold.
Result<runtime::LaunchRequest> toRequest(const runtime::Kernel &kernel, const dc_grid &grid,
                                         size_t argumentCount);

} // namespace dcc::api
