#pragma once

#include "runtime/Device.h"

#include <dotcompute/runtime.h>

namespace dcc::api {

class OpenDevice;

/// Checks `memory` against its parameter. `device` may be null if it is the host's.
Result<runtime::Argument> toArgument(const runtime::Parameter &parameter, const dc_memory &memory,
                                     const OpenDevice *device);

} // namespace dcc::api
