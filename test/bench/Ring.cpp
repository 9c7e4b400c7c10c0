// Times a ring kernel that answers 16-byte messages, beside what a person would write by hand.
//
//   ring echo.dcm [BACKEND]
#include "runtime/Drivers.h"
#include "runtime/api/Modules.h"

#include <algorithm>
#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <dotcompute/ring.hpp>
#include <emmintrin.h>
#include <functional>
#include <iostream>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kCapacity = 4096;
constexpr int kRounds = 101;
constexpr std::chrono::milliseconds kRound{20};

struct Message {
  uint64_t id, value;
};
using Ring = dc::ring<Message, Message>;

void require(bool holds, const std::string &what) {
  if (!holds)
    throw std::runtime_error(what);
}

/// Calls `work`, which says how much it did, for one round. Returns nanoseconds for each.
double timeEach(const auto &work) {
  uint64_t count = 0;
  Clock::time_point start = Clock::now();
  while (Clock::now() - start < kRound)
    count += work();
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count() /
         static_cast<double>(count);
}

/// One thread sends batches, and sums the replies.
double timeStream(size_t batch, const auto &send, const auto &receive) {
  std::vector<Message> out(batch, {1, 2}), in(batch);
  return timeEach([&] {
    constexpr uint64_t kCount = 1 << 20;
    uint64_t sum = 0;
    for (uint64_t sent = 0, received = 0; received < kCount;) {
      sent += send(std::span(out).first(std::min(batch, kCount - sent)));
      size_t count = receive(std::span(in));
      for (size_t i = 0; i < count; ++i)
        sum += in[i].value;
      received += count;
    }
    require(sum == 3 * kCount, "a reply is wrong");
    return kCount;
  });
}

double timeRoundTrips(const auto &ask) {
  uint64_t id = 0;
  return timeEach([&] {
    constexpr int kCount = 100;
    for (int i = 0; i < kCount; ++i)
      if (++id; ask({id, id}).value != id + 1)
        require(false, "a reply is wrong");
    return kCount;
  });
}

double streamThroughBoost(size_t batch) {
  using Queue = boost::lockfree::spsc_queue<Message, boost::lockfree::capacity<kCapacity>>;
  auto requests = std::make_unique<Queue>(), replies = std::make_unique<Queue>();
  std::jthread echo([&](const std::stop_token &stop) {
    std::vector<Message> messages(batch);
    while (!stop.stop_requested()) {
      size_t count = requests->pop(messages.data(), batch);
      for (size_t i = 0; i < count; ++i)
        ++messages[i].value;
      for (size_t done = 0; done < count;)
        done += replies->push(messages.data() + done, count - done);
    }
  });
  return timeStream(
      batch, [&](std::span<Message> all) { return requests->push(all.data(), all.size()); },
      [&](std::span<Message> all) { return replies->pop(all.data(), all.size()); });
}

double streamThroughRing(Ring &ring, size_t batch) {
  return timeStream(
      batch, [&](std::span<Message> all) { return ring.send_batch(all, {}); },
      [&](std::span<Message> all) { return ring.receive_batch(all, {}); });
}

/// Each way has one cache line, which holds the message. Its id is the flag.
double pingPong() {
  struct alignas(128) Line {
    std::atomic<uint64_t> id = 0;
    uint64_t value = 0;

    void put(Message m) {
      value = m.value;
      id.store(m.id, std::memory_order_release);
    }
    Message await(uint64_t wanted) const {
      uint64_t seen = 0;
      while ((seen = id.load(std::memory_order_acquire)) < wanted)
        _mm_pause();
      return {seen, value};
    }
  } ping, pong;
  std::jthread echo([&] {
    for (Message m = {}; m.id != UINT64_MAX; pong.put({m.id, m.value + 1}))
      m = ping.await(m.id + 1);
  });
  double time = timeRoundTrips([&](Message m) {
    ping.put(m);
    return pong.await(m.id);
  });
  ping.put({UINT64_MAX, 0});
  return time;
}

double askRing(Ring &ring) {
  return timeRoundTrips([&](Message m) {
    ring.send(m);
    return *ring.receive();
  });
}

dcc::Result<double> launchAndWait(const dcc::runtime::Module &module, const char *backend) {
  using namespace dcc::runtime;
  const Kernel &kernel = *std::ranges::find(module.kernels, "nothing", &Kernel::name);
  auto device = DCC_TRY(openDevice(*DCC_TRY(findDriver(backend)), {}));
  auto program =
      DCC_TRY(device->load(device->choose(DCC_TRY(findImages(module, kernel, backend)))));
  auto launch = DCC_TRY(program->prepare(kernel, {.threads = {1}}, {}));
  DCC_TRY(launch->run());
  return timeEach([&] {
    require(launch->run().ok(), "a launch failed");
    return 1;
  });
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The two take turns, since the machine's speed drifts.
void compare(const std::string &what, const std::function<double()> &ours, const char *peer,
             const std::function<double()> &theirs) {
  std::vector<double> ourTimes, theirTimes, ratios;
  for (int round = 0; round < kRounds; ++round) {
    ourTimes.push_back(ours());
    theirTimes.push_back(theirs());
    ratios.push_back(ourTimes.back() / theirTimes.back());
  }
  std::printf("%-28s dcc %8.2f ns   %-15s %8.2f ns   time ratio %.2f\n", what.c_str(),
              median(ourTimes), peer, median(theirTimes), median(ratios));
}

} // namespace

int main(int argc, char **argv) try {
  require(argc == 2 || argc == 3, "usage: ring echo.dcm [BACKEND]");
  dc::compiled_module module(argv[1]);
  const char *backend = argc > 2 ? argv[2] : "cpu";
  auto with = [&](const char *name, const auto &measure) {
    return [&, name, measure] {
      Ring ring(module, name, {}, {backend, 0, kCapacity, 0});
      ring.activate();
      ring.send({});
      ring.receive();
      return measure(ring);
    };
  };
  for (auto [name, batch] :
       {std::pair("echo", 16), {"echo", 256}, {"echo", 1024}, {"parallel_echo", 1024}})
    compare(dcc::concat(name, ", batch ", batch),
            with(name, [batch](Ring &ring) { return streamThroughRing(ring, batch); }),
            "spsc_queue", [batch] { return streamThroughBoost(batch); });
  compare("round trip", with("echo", askRing), "ping-pong", pingPong);
  if (backend != std::string_view("cpu"))
    compare("round trip", with("echo", askRing), "launch and wait", [&] {
      dcc::Result<double> time = launchAndWait(module.get()->code->module, backend);
      require(time.ok(), time.ok() ? "" : time.error().cause);
      return *time;
    });
  return 0;
} catch (const std::exception &failure) {
  std::cerr << "ring: " << failure.what() << "\n";
  return 1;
}
