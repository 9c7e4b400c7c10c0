#include "runtime/cuda/Versions.h"

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/Grid.h"

#include <algorithm>
#include <cstring>

namespace dcc::runtime::cuda {
namespace {

/// Nothing unless each is a count that a block could have.
std::optional<Extent> readExtent(const Entry &entry, std::string_view name) {
  Extent extent;
  for (size_t axis = 0; axis < extent.size(); ++axis) {
    extent[axis] = entry[concat(name, axis)];
    if (extent[axis] < 1 || extent[axis] > kMaxThreadsPerBlock)
      return std::nullopt;
  }
  return extent;
}

/// Returns false if the launch is too narrow for the version's block.
bool spreadThreads(Plan &plan, const Entry &entry, Extent tile, const Extent &threads) {
  int64_t spacing = std::clamp<int64_t>(entry[abi::kCudaSpacing], 1, kWarpThreads);
  tile[0] *= spacing;
  Extent running = coverWith(tile, threads);
  running[0] *= spacing;
  plan.block = readExtent(entry, abi::kCudaGroup).value_or(plan.block);
  plan.grid = coverWith(plan.block, running);
  return entry[abi::kCudaMinThreads] == 0 ||
         std::ranges::equal(running, plan.block, std::greater_equal());
}

/// Shrinks the grid to about the blocks that are resident at once.
Status keepResident(Plan &plan, const Gpu &gpu) {
  int each = 0;
  DCC_TRY(api().cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, plan.function.handle,
                                                            static_cast<int>(volumeOf(plan.block)),
                                                            plan.dynamicSharedBytes));
  int64_t room = std::max(each, 1) * int64_t{gpu.multiprocessors};
  for (int64_t &blocks : plan.grid) {
    blocks = std::min(blocks, room);
    room /= blocks;
  }
  return {};
}

Result<std::optional<Version>> planVersion(Code &code, const Entry &entry, const Geometry &geometry,
                                           const Plan &general) {
  const Gpu &gpu = code.context->gpu;
  std::optional<Version> none;
  Plan plan = general;
  std::optional<Extent> blocks = readExtent(entry, abi::kCudaMergedBlocks);
  std::optional<Extent> threads = readExtent(entry, abi::kCudaMergedThreads);
  if (blocks)
    plan.grid = coverWith(*blocks, plan.grid);
  if (threads && !spreadThreads(plan, entry, *threads, geometry.threads()))
    return none;
  int64_t running = volumeOf(plan.grid) * volumeOf(plan.block);
  if (readExtent(entry, abi::kCudaNeedsBlock).value_or(plan.block) != plan.block ||
      running / gpu.multiprocessors < entry[abi::kCudaMinThreads])
    return none;
  plan.function = DCC_TRY(code.find(entry));
  // Only the general entry is made to fit a large block, or much shared memory.
  if (volumeOf(plan.block) > plan.function.maxBlockThreads ||
      plan.function.staticSharedBytes + plan.dynamicSharedBytes > abi::kCudaUsualSharedBytes ||
      entry[abi::kCudaReservedSharedBytes] != 0)
    return none;
  if (entry[abi::kCudaStrides] != 0)
    DCC_TRY(keepResident(plan, gpu));
  return std::optional(Version{plan, threads ? plan.grid : general.grid});
}

} // namespace

bool Version::takes(std::span<const Argument> arguments) const {
  return std::ranges::all_of(multiples, [&](const auto &multiple) {
    int32_t value = 0;
    std::memcpy(&value, arguments[multiple.first].data, sizeof value);
    return value % multiple.second == 0;
  });
}

Result<std::vector<Version>> planVersions(Code &code, const Kernel &kernel,
                                          const Geometry &geometry, const Plan &general) {
  std::vector<Version> versions;
  for (int number = 0; volumeOf(general.grid) != 0; ++number) {
    auto found = code.image.entries.find(concat(kernel.name, abi::kCudaVersionSuffix, number));
    if (found == code.image.entries.end())
      break;
    std::optional<Version> version = DCC_TRY(planVersion(code, found->second, geometry, general));
    if (!version)
      continue;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
      const Parameter &parameter = kernel.parameters[index];
      if (int64_t factor = found->second[concat(abi::kCudaNeedsMultiple, index)];
          factor > 0 && !parameter.isSpan && parameter.type.size == sizeof(int32_t))
        version->multiples.emplace_back(index, factor);
    }
    versions.push_back(*version);
    if (version->multiples.empty())
      break;
  }
  return versions;
}

} // namespace dcc::runtime::cuda
