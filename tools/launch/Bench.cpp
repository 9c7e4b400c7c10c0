#include "tools/launch/Bench.h"

#include <algorithm>
#include <charconv>

namespace dcc::launch {

using Clock = std::chrono::steady_clock;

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

std::string toFixed(double number, int decimals) {
  char text[32];
  return {text,
          std::to_chars(text, std::end(text), number, std::chars_format::fixed, decimals).ptr};
}

static double sortForMedian(std::vector<double> &times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

Result<double> measureMedian(runtime::Launch &launch, std::chrono::milliseconds duration) {
  std::vector<double> times = DCC_TRY(sample(launch, duration, kFewestSamples));
  return sortForMedian(times);
}

Result<std::string> bench(runtime::Launch &launch) {
  DCC_TRY(sample(launch, kBenchWarmUp, 1));
  std::vector<double> times = DCC_TRY(sample(launch, kBenchDuration, kFewestSamples));
  double median = sortForMedian(times);
  return concat("launches=", times.size(), "\nmin_ms=", toFixed(times.front(), 6),
                "\nmax_ms=", toFixed(times.back(), 6), "\nmedian_ms=", toFixed(median, 6), "\n");
}

} // namespace dcc::launch
