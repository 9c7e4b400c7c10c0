#pragma once

#include "runtime/Device.h"

#include <chrono>

namespace dcc::launch {

inline constexpr std::chrono::milliseconds kBenchWarmUp{100};
inline constexpr std::chrono::milliseconds kBenchDuration{700};

std::string toFixed(double number, int decimals);

/// The milliseconds of a launch, over those that fit in `duration`.
Result<double> measureMedian(runtime::Launch &launch, std::chrono::milliseconds duration);

/// Warms up, times `launch` again and again, and returns a report that ends with `median_ms=`.
Result<std::string> bench(runtime::Launch &launch);

} // namespace dcc::launch
