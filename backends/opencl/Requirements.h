// What a lowered kernel needs from an OpenCL device.
#pragma once

#include "dialects/dotcompute/Ops.h"

#include <set>

namespace dcc {

struct OpenClRequirements {
  std::set<std::string> extensions;
  int64_t localBytes = 0;
  int64_t privateBytes = 0;
  int64_t constantBytes = 0;
  bool takesDynamicShared = false;
  bool synchronizes = false;
  bool hasLoopWithoutBarrier = false;

  static OpenClRequirements of(KernelOp kernel);
};

} // namespace dcc
