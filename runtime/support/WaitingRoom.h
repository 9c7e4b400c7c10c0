#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace dcc {

inline constexpr size_t kCacheLineBytes = 64;

/// A place to wait for a condition on atomics: by spinning at first, and then asleep.
class alignas(kCacheLineBytes) WaitingRoom {
public:
  using Clock = std::chrono::steady_clock;
  using Duration = std::chrono::nanoseconds;
  static constexpr Duration kForever = Duration::max();

  /// Returns false if `timeout` passes first. The condition's loads are sequentially consistent.
  bool waitUntil(Duration spin, const auto &condition, Duration timeout = kForever) {
    if (condition())
      return true;
    if (timeout <= Duration::zero())
      return false;
    auto spinBriefly = [&] {
      for (int i = 0; i < kPausesPerClockReading; ++i) {
        relax();
        if (condition())
          return true;
      }
      return false;
    };
    // The quickest answers come in less time than it takes to read the clock.
    if (spin > Duration::zero() && spinBriefly())
      return true;
    Clock::time_point start = Clock::now();
    while (Clock::now() - start < std::min(spin, timeout))
      if (spinBriefly())
        return true;
    return sleepUntil(condition, start, timeout);
  }

  /// To be called after making the condition true, and a sequentially consistent operation.
  void wakeAll() {
    if (sleepers == 0)
      return;
    // Waits out a sleeper that has tested the condition but is not yet asleep.
    mutex.lock();
    mutex.unlock();
    woken.notify_all();
  }

  /// From now on sleepers also wake by themselves, since a GPU cannot wake them.
  void expectSilentWriter() {
    isPolled = true;
    wakeAll();
  }

private:
  static constexpr int kPausesPerClockReading = 32;
  static constexpr Duration kShortestNap = std::chrono::microseconds(20);
  static constexpr Duration kLongestNap = std::chrono::milliseconds(1);
  static constexpr Duration kLongestSleep = std::chrono::hours(1);

  static void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    asm volatile("isb");
#endif
  }

  bool sleepUntil(const auto &condition, Clock::time_point start, Duration timeout) {
    // Either `wakeAll` sees this sleeper, or the sleeper sees the condition.
    std::unique_lock lock(mutex);
    ++sleepers;
    bool holds = condition();
    for (Duration waited; !holds && (waited = Clock::now() - start) < timeout; holds = condition())
      woken.wait_for(lock, std::min(timeout - waited,
                                    isPolled ? std::clamp(waited / 4, kShortestNap, kLongestNap)
                                             : kLongestSleep));
    --sleepers;
    return holds;
  }

  std::atomic<int> sleepers = 0;
  std::atomic<bool> isPolled = false;
  std::mutex mutex;
  std::condition_variable woken;
};

} // namespace dcc
