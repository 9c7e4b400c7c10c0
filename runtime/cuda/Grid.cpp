#include "runtime/cuda/Grid.h"

#include "runtime/support/Rounding.h"

#include <algorithm>
#include <bit>

namespace dcc::runtime::cuda {

Extent chooseBlock(const Kernel &kernel, const Extent &threads, int maxThreads,
                   const Extent &maxBlock) {
  constexpr unsigned kGoodThreads = 256;
  int64_t budget = std::bit_floor(std::min<unsigned>(maxThreads, kGoodThreads));
  Extent block = {1, 1, 1};
  auto widen = [&](size_t axis, int64_t most) {
    int64_t useful = std::bit_ceil(static_cast<uint64_t>(threads[axis]));
    block[axis] = std::min({most, useful, maxBlock[axis], budget * block[axis] / volumeOf(block)});
  };
  // A whole warp along x keeps accesses coalesced. The other axes come next, so that a block is a
  // tile; and x takes what they leave.
  widen(0, kWarpThreads);
  for (size_t axis : {1, 2})
    if (kernel.readsAxis[axis])
      widen(axis, budget);
  widen(0, budget);
  return block;
}

Extent coverWith(const Extent &block, const Extent &threads) {
  Extent grid;
  for (size_t axis = 0; axis < grid.size(); ++axis)
    grid[axis] = divideUp(threads[axis], block[axis]);
  return grid;
}

std::vector<Slice> sliceGrid(const Extent &grid, const Extent &maxGrid) {
  std::vector<Slice> slices;
  if (std::ranges::min(grid) == 0)
    return slices;
  // Every supported GPU takes as many blocks along x as a launch can have.
  for (int64_t z = 0; z < grid[2]; z += maxGrid[2])
    for (int64_t y = 0; y < grid[1]; y += maxGrid[1])
      slices.push_back(
          {{0, y, z},
           {grid[0], std::min(maxGrid[1], grid[1] - y), std::min(maxGrid[2], grid[2] - z)}});
  return slices;
}

} // namespace dcc::runtime::cuda
