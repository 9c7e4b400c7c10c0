#include "tools/launch/Bench.h"

#include <algorithm>
#include <charconv>
#include <chrono>

namespace dcc::launch {

using Clock = std::chrono::steady_clock;

static constexpr std::chrono::milliseconds kWarmUp{100};
static constexpr std::chrono::milliseconds kDuration{700};
static constexpr size_t kFewestSamples = 3;
static constexpr size_t kMostSamples = 1'000'000;

static Result<std::vector<double>> sample(runtime::Launch &launch, Clock::duration duration,
                                          size_t fewest) {
  std::vector<double> times;
  Clock::time_point end = Clock::now() + duration;
  while (times.size() < fewest || (times.size() < kMostSamples && Clock::now() < end))
    times.push_back(DCC_TRY(launch.time()));
  return times;
}

static std::string toText(double milliseconds) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), milliseconds, std::chars_format::fixed, 6).ptr};
}

Result<std::string> bench(runtime::Launch &launch) {
  DCC_TRY(sample(launch, kWarmUp, 1));
  std::vector<double> times = DCC_TRY(sample(launch, kDuration, kFewestSamples));
  std::ranges::sort(times);
  double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  return concat("launches=", times.size(), "\nmin_ms=", toText(times.front()),
                "\nmax_ms=", toText(times.back()), "\nmedian_ms=", toText(median), "\n");
}

} // namespace dcc::launch
