#include "runtime/Geometry.h"

#include "runtime/abi/cpu_abi.h"

#include <algorithm>

namespace dcc::runtime {

static constexpr Extent kDefaultBlocks[] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};

static Result<Extent> toExtent(const std::vector<int64_t> &sizes, std::string_view what) {
  Extent extent = {1, 1, 1};
  if (sizes.empty() || sizes.size() > extent.size() || std::ranges::min(sizes) < 0)
    return Error{ErrorCode::Usage, concat(what, " has one to three sizes, none negative")};
  std::ranges::copy(sizes, extent.begin());
  return extent;
}

/// As a double, which cannot overflow and is exact below each limit.
static double wideVolumeOf(const Extent &extent) {
  return static_cast<double>(extent[0]) * static_cast<double>(extent[1]) *
         static_cast<double>(extent[2]);
}

/// `N,1,1` is one-dimensional for a kernel that reads only x: a block of 8x8x4 would run each of
/// its threads 32 times.
static size_t dimensionsOf(const Kernel &kernel, const std::vector<int64_t> &threads) {
  size_t count = threads.size();
  while (count > 1 && threads[count - 1] == 1 && !kernel.readsAxis[count - 1])
    --count;
  return count;
}

static Result<Extent> chooseBlock(const Kernel &kernel, const LaunchRequest &request) {
  if (!request.block.empty())
    return toExtent(request.block, "a block");
  if (kernel.declaredBlock)
    return *kernel.declaredBlock;
  Extent block = kDefaultBlocks[dimensionsOf(kernel, request.threads) - 1];
  if (kernel.blockDividesLaunch)
    for (size_t axis = 0; axis < request.threads.size(); ++axis)
      while (request.threads[axis] % block[axis] != 0)
        --block[axis];
  return block;
}

static Status checkBlock(const Extent &block) {
  if (std::ranges::min(block) < 1)
    return Error{ErrorCode::Usage, concat("a block of ", join(block, "x"), " has no threads")};
  if (wideVolumeOf(block) > kMaxThreadsPerBlock)
    return Error{ErrorCode::LimitExceeded,
                 concat("a block of ", join(block, "x"), " threads is too large: the limit is ",
                        kMaxThreadsPerBlock, " threads in a block")};
  return {};
}

static Result<Extent> coverWithBlocks(const Extent &threads, const Extent &block) {
  auto tooLarge = [&](const auto &...limit) {
    return Error{ErrorCode::LimitExceeded,
                 concat("a launch of ", join(threads, "x"), " threads is too large: the limit is ",
                        limit..., ", after rounding up to whole blocks")};
  };
  Extent grid;
  for (size_t axis = 0; axis < grid.size(); ++axis) {
    grid[axis] = threads[axis] / block[axis] + (threads[axis] % block[axis] != 0 ? 1 : 0);
    if (grid[axis] > abi::kMaxThreadsPerAxis / block[axis])
      return tooLarge(abi::kMaxThreadsPerAxis, " along an axis");
  }
  if (wideVolumeOf(grid) * wideVolumeOf(block) > static_cast<double>(kMaxThreadsPerLaunch))
    return tooLarge(kMaxThreadsPerLaunch, " in all");
  return grid;
}

/// The capacity counts the threads of a block, or those of a scope that the kernel's barriers have.
static Status checkCapacity(const Kernel &kernel, const Extent &block, const Extent &grid) {
  auto capacity = static_cast<double>(kernel.barrierCapacity);
  bool spansGrid = std::max(kernel.barrierScope, kernel.widestBarrier) >= Scope::Grid;
  double inLaunch = wideVolumeOf(block) * wideVolumeOf(grid);
  if (capacity == 0 || capacity == wideVolumeOf(block) || (spansGrid && capacity == inLaunch) ||
      (kernel.barrierScope == Scope::Warp && capacity == kWarpThreads &&
       capacity < wideVolumeOf(block)))
    return {};
  return Error{ErrorCode::LimitExceeded,
               concat("kernel '", kernel.name, "' has a barrier capacity of ",
                      kernel.barrierCapacity, " threads, but ",
                      spansGrid ? "the launch" : "a block", " has ",
                      static_cast<int64_t>(spansGrid ? inLaunch : wideVolumeOf(block))),
               concat("change ", spansGrid ? "--threads" : "--block", " or dc::barrier_capacity")};
}

Result<Geometry> resolveGeometry(const Kernel &kernel, const LaunchRequest &request) {
  if (kernel.usesDynamicShared && !request.dynamicSharedBytes && !kernel.defaultSharedBytes)
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name,
                        "' uses dynamic shared memory, but the launch gives it no size"),
                 "give the size with --shared-bytes N"};
  int64_t sharedBytes = request.dynamicSharedBytes.value_or(kernel.defaultSharedBytes.value_or(0));
  if (sharedBytes < 0)
    return Error{ErrorCode::Usage, "the size of dynamic shared memory is negative"};

  Extent threads = DCC_TRY(toExtent(request.threads, "a launch"));
  bool ungrouped = request.block.empty() && !kernel.declaredBlock && !kernel.observesBlock;
  Extent block = ungrouped ? Extent{1, 1, 1} : DCC_TRY(chooseBlock(kernel, request));
  DCC_TRY(checkBlock(block));
  Extent grid = DCC_TRY(coverWithBlocks(threads, block));
  if (!ungrouped)
    DCC_TRY(checkCapacity(kernel, block, grid));
  return Geometry{block, grid, ungrouped, sharedBytes, request.member, request.isResident};
}

} // namespace dcc::runtime
