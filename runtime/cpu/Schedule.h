#pragma once

#include "runtime/Geometry.h"
#include "runtime/abi/cpu_abi.h"
#include "runtime/support/Rounding.h"

#include <algorithm>

namespace dcc::runtime {

/// Cuts a launch into chunks for workers to take. The rows are laid end to end and measured in
/// grains: a block, or as many threads as fill every vector. A chunk is a run of grains.
class Schedule {
public:
  Schedule(const Geometry &geometry, abi::CpuItem item, int workers)
      : items(item == abi::CpuItem::Thread ? geometry.threads() : geometry.grid),
        grain(item == abi::CpuItem::Thread ? abi::kThreadGrain : 1),
        grainsPerRow(divideUp(items[0], grain)), grains(grainsPerRow * items[1] * items[2]),
        grainsPerChunk(
            std::max<int64_t>(1, divideUp(grains, workers == 1 ? 1 : workers * kChunksPerWorker))),
        chunks(divideUp(grains, grainsPerChunk)) {}

  int64_t chunkCount() const { return chunks; }

  /// Calls `visit(begin, end, y, z)` for the part of each row that is in `chunk`.
  void forEachRow(int64_t chunk, const auto &visit) const {
    int64_t first = chunk * grainsPerChunk;
    int64_t left = std::min(grainsPerChunk, grains - first);
    int64_t x = first % grainsPerRow;
    int64_t y = first / grainsPerRow % items[1];
    int64_t z = first / grainsPerRow / items[1];
    while (left > 0) {
      int64_t count = std::min(left, grainsPerRow - x);
      visit(static_cast<int32_t>(x * grain),
            static_cast<int32_t>(std::min((x + count) * grain, items[0])), static_cast<int32_t>(y),
            static_cast<int32_t>(z));
      left -= count;
      x = 0;
      if (++y == items[1]) {
        y = 0;
        ++z;
      }
    }
  }

private:
  /// Enough to even out uneven work, and few enough that taking one costs nothing.
  static constexpr int64_t kChunksPerWorker = 16;

  Extent items;
  int64_t grain;
  int64_t grainsPerRow;
  int64_t grains;
  int64_t grainsPerChunk;
  int64_t chunks;
};

} // namespace dcc::runtime
