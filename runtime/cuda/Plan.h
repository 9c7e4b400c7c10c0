// Decides how a GPU runs a launch, and refuses what it cannot run.
#pragma once

#include "runtime/Device.h"
#include "runtime/cuda/Code.h"

namespace dcc::runtime::cuda {

struct Plan {
  Function function;
  Extent block;
  /// In blocks. It may be more than one call can launch.
  Extent grid;
  /// As a call gives it: what the launch asks for, and what the kernel reserves.
  int64_t dynamicSharedBytes;
  bool isCooperative;
  bool passesAggregatesByAddress;
};

bool overlapsWritableSpan(const Kernel &kernel, std::span<const Argument> arguments);

/// `overlaps` is what that says. The code's context must be current.
Result<Plan> planLaunch(Code &code, const Kernel &kernel, const Geometry &geometry, bool overlaps);

} // namespace dcc::runtime::cuda
