#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace dcc::runtime {

/// Hands out each chunk of a launch once. A worker starts on a share of its own and then helps with
/// the others, so from one launch to the next it finds most of its data in its own cache.
class ChunkQueue {
public:
  explicit ChunkQueue(int workers) : shares(workers) {}

  /// No worker may be taking chunks.
  void refill(int64_t count) {
    chunks = count;
    for (int64_t i = 0; i < std::ssize(shares); ++i)
      shares[i].next.store(startOf(i), std::memory_order_relaxed);
  }

  /// Calls `run(chunk)` until no chunk is left, or it returns false.
  void drain(int worker, const auto &run) {
    for (int64_t step = 0; step < std::ssize(shares); ++step) {
      int64_t owner = (worker + step) % std::ssize(shares);
      std::atomic<int64_t> &next = shares[owner].next;
      int64_t end = startOf(owner + 1);
      while (next.load(std::memory_order_relaxed) < end) {
        int64_t chunk = next.fetch_add(1, std::memory_order_relaxed);
        if (chunk < end && !run(chunk))
          return;
      }
    }
  }

private:
  /// On a cache line of its own.
  struct alignas(64) Share {
    std::atomic<int64_t> next;
  };

  int64_t startOf(int64_t share) const { return chunks * share / std::ssize(shares); }

  int64_t chunks = 0;
  std::vector<Share> shares;
};

} // namespace dcc::runtime
