#include "tools/launch/RingClient.h"

#include "runtime/cpu/Host.h"
#include "tools/launch/Bench.h"

namespace dcc::launch {
namespace {

using namespace std::chrono_literals;
using runtime::Ring;
using Clock = std::chrono::steady_clock;

constexpr auto kNoWait = Ring::Duration::zero();
/// How long a handler may keep returning without a message, while some wait.
constexpr std::chrono::seconds kPatience = 3s;
constexpr int64_t kReceiveBytes = 16 << 10;

class Client {
public:
  Client(Ring &ring, std::string *replies)
      : size(ring.getStation().incoming->type.size), ring(ring), replies(replies) {
    if (const auto &outgoing = ring.getStation().outgoing) {
      replySize = outgoing->type.size;
      batch = std::max<int64_t>(1, kReceiveBytes / replySize);
      buffer.resize(batch * replySize);
    }
  }

  /// Returns when the messages are in the queue, or also handled.
  Status exchange(std::span<const char> messages, bool untilIdle) {
    while (true) {
      int64_t sent = DCC_TRY(ring.send(messages.data(), std::ssize(messages) / size, kNoWait));
      messages = messages.subspan(sent * size);
      bool isDone = messages.empty() && (!untilIdle || DCC_TRY(ring.waitUntilIdle(kNoWait)));
      int64_t received = DCC_TRY(receive());
      if (isDone && (!untilIdle || received == 0))
        return {};
      if (sent == 0 && received == 0)
        DCC_TRY(wait(!messages.empty()));
    }
  }

  /// Until its first reply is in hand or, if it has none, until it has been handled.
  Result<Clock::duration> timeRoundTrip(std::span<const char> message) {
    Clock::time_point start = Clock::now();
    DCC_TRY(ring.send(message.data(), 1, kNoWait));
    DCC_TRY(wait(/*wantsRoom=*/false));
    DCC_TRY(receive());
    Clock::duration taken = Clock::now() - start;
    DCC_TRY(exchange({}, /*untilIdle=*/true));
    return taken;
  }

  const int64_t size;

private:
  Result<int64_t> receive() {
    if (buffer.empty())
      return 0;
    int64_t count = DCC_TRY(ring.receive(buffer.data(), batch, kNoWait));
    if (!replies)
      return count;
    // The string's growth and the array for the file each need as much again.
    static const int64_t limit = runtime::hostMemoryBytes() / 4;
    if (std::ssize(*replies) > limit)
      return Error{ErrorCode::LimitExceeded,
                   concat("the replies take over ", limit, " bytes, a quarter of the memory")};
    replies->append(buffer.data(), count * replySize);
    return count;
  }

  Status wait(bool wantsRoom) {
    // Reading the metrics takes cache lines from the kernel, so the first wait does without.
    if (ring.waitForChange(wantsRoom, 100ms))
      return {};
    for (uint64_t before = ring.metrics().launches; !ring.waitForChange(wantsRoom, kPatience);) {
      runtime::RingMetrics now = ring.metrics();
      if (now.launches > before + 1 && now.taken == lastTaken && !ring.isSuspended())
        return Error{ErrorCode::KernelFault,
                     concat("ring kernel '", ring.getStation().traits.id,
                            "' keeps returning without taking a message, and has left ",
                            now.accepted - now.taken, " in its queue")};
      before = now.launches;
      lastTaken = now.taken;
    }
    return {};
  }

  Ring &ring;
  std::string *replies;
  std::string buffer;
  int64_t replySize = 0, batch = 0;
  uint64_t lastTaken = 0;
};

Result<double> measureRate(Client &client, std::span<const char> messages, Clock::duration length) {
  int64_t count = 0;
  Clock::time_point start = Clock::now();
  do {
    DCC_TRY(client.exchange(messages, /*untilIdle=*/false));
    count += std::ssize(messages) / client.size;
  } while (Clock::now() - start < length);
  DCC_TRY(client.exchange({}, /*untilIdle=*/true));
  return static_cast<double>(count) / std::chrono::duration<double>(Clock::now() - start).count();
}

/// In microseconds, sorted.
Result<std::vector<double>> measureRoundTrips(Client &client, std::span<const char> messages) {
  constexpr size_t kMostSamples = 1'000'000;
  std::vector<double> times;
  Clock::time_point end = Clock::now() + kBenchDuration;
  do {
    auto message = messages.subspan(times.size() * client.size % messages.size(), client.size);
    times.push_back(
        std::chrono::duration<double, std::micro>(DCC_TRY(client.timeRoundTrip(message))).count());
  } while (times.size() < kMostSamples && Clock::now() < end);
  std::ranges::sort(times);
  return times;
}

} // namespace

Result<std::string> serveMessages(Ring &ring, std::span<const char> messages) {
  std::string replies;
  DCC_TRY(Client(ring, &replies).exchange(messages, /*untilIdle=*/true));
  return replies;
}

Result<std::string> benchRing(Ring &ring, std::span<const char> messages) {
  if (messages.empty())
    return Error{ErrorCode::Usage, "a ring kernel cannot be timed with no messages"};
  Client client(ring, nullptr);
  DCC_TRY(measureRate(client, messages, kBenchWarmUp));
  double rate = DCC_TRY(measureRate(client, messages, kBenchDuration));
  std::vector<double> times = DCC_TRY(measureRoundTrips(client, messages));
  auto at = [&](size_t permille) { return times[times.size() * permille / 1000]; };
  return concat(
      "messages_per_second=", toFixed(rate, 0), "\nround_trips=", times.size(),
      "\nround_trip_p50_us=", toFixed(at(500), 3), "\nround_trip_p90_us=", toFixed(at(900), 3),
      "\nround_trip_p99_us=", toFixed(at(990), 3), "\nround_trip_p99.9_us=", toFixed(at(999), 3),
      "\nmedian_ms=", toFixed(at(500) / 1000, 6), "\n");
}

} // namespace dcc::launch
