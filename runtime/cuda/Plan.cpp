#include "runtime/cuda/Plan.h"

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/Grid.h"

#include <algorithm>

namespace dcc::runtime::cuda {
namespace {

Result<const Entry *> chooseEntry(const Image &image, const Kernel &kernel, bool mayOverlap) {
  auto found = image.entries.find(kernel.name + abi::kCudaOverlapSuffix);
  if (!mayOverlap || found == image.entries.end())
    found = image.entries.find(kernel.name);
  if (found == image.entries.end())
    return missingKernel("CUDA", kernel);
  return &found->second;
}

class Planner {
public:
  Planner(Code &code, const Entry &entry, const Kernel &kernel, const Geometry &geometry)
      : code(code), gpu(code.context->gpu), entry(entry), kernel(kernel), geometry(geometry) {}

  Result<Plan> makePlan() {
    plan.function = DCC_TRY(code.find(entry));
    DCC_TRY(fitBlock());
    plan.grid = coverWith(plan.block, geometry.threads());
    DCC_TRY(fitSharedMemory());
    plan.isCooperative = kernel.widestBarrier >= Scope::Grid;
    if (plan.isCooperative)
      DCC_TRY(checkResidency());
    plan.passesAggregatesByAddress = entry[abi::kCudaAggregatesByAddress] != 0;
    return plan;
  }

private:
  bool hasAllowedShape() const {
    return std::ranges::equal(plan.block, gpu.maxBlock, std::less_equal());
  }
  bool hasAllowedSize() const { return volumeOf(plan.block) <= plan.function.maxBlockThreads; }

  Error refuseBlock(const std::string &why, std::string remedy) const {
    return {ErrorCode::LimitExceeded,
            concat("kernel '", kernel.name, "' cannot run in a block of ", join(plan.block, "x"),
                   " threads on ", gpu.name, ": ", why),
            std::move(remedy)};
  }

  Status fitBlock() {
    plan.block = geometry.block;
    if (!geometry.ungrouped && hasAllowedShape() && hasAllowedSize())
      return {};
    if (mayRegroup(kernel)) {
      plan.block =
          chooseBlock(kernel, geometry.threads(), plan.function.maxBlockThreads, gpu.maxBlock);
      return {};
    }
    if (!hasAllowedShape())
      return refuseBlock(concat("the limit along each axis is ", join(gpu.maxBlock, ", ")), "");
    int64_t threads = volumeOf(plan.block);
    if (int64_t hinted = entry[abi::kCudaMaxBlockThreads]; hinted != 0 && threads > hinted)
      return refuseBlock(concat("its attributes limit a block to ", hinted, " threads"),
                         "give a smaller --block");
    plan.function = DCC_TRY(code.findForBlockOf(threads, entry));
    if (hasAllowedSize())
      return {};
    return refuseBlock(concat("with ", plan.function.registers,
                              " registers a thread, the limit is ", plan.function.maxBlockThreads,
                              " threads"),
                       "give a smaller --block, or declare this one with dc::block_size");
  }

  Status fitSharedMemory() {
    int64_t reserved = entry[abi::kCudaReservedSharedBytes];
    int64_t available = gpu.sharedBytesPerBlock - plan.function.staticSharedBytes;
    if (geometry.dynamicSharedBytes > available - reserved)
      return Error{ErrorCode::LimitExceeded,
                   concat("kernel '", kernel.name, "' needs too much shared memory: ",
                          plan.function.staticSharedBytes + reserved, " static and ",
                          geometry.dynamicSharedBytes, " dynamic bytes, where the limit on ",
                          gpu.name, " is ", gpu.sharedBytesPerBlock, " in all")};
    plan.dynamicSharedBytes = geometry.dynamicSharedBytes + reserved;

    constexpr int kLimit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int allowed = 0;
    DCC_TRY(api().cuFuncGetAttribute(&allowed, kLimit, plan.function.handle));
    if (plan.dynamicSharedBytes <= allowed)
      return {};
    // All launches of the function share this limit, so it rises as far as it can, and never falls.
    return api().cuFuncSetAttribute(plan.function.handle, kLimit, static_cast<int>(available));
  }

  Status checkResidency() const {
    std::string because =
        concat("kernel '", kernel.name, "' has a ",
               kernel.widestBarrier == Scope::Grid ? "grid" : "system", " barrier");
    if (!gpu.launchesCooperatively)
      return Error{ErrorCode::Unsupported,
                   concat(because, ", but ", gpu.name, " has no cooperative launch")};
    int64_t threads = volumeOf(plan.block);
    int perMultiprocessor = 0;
    DCC_TRY(api().cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &perMultiprocessor, plan.function.handle, static_cast<int>(threads),
        plan.dynamicSharedBytes));
    int64_t limit = int64_t{perMultiprocessor} * gpu.multiprocessors;
    if (volumeOf(plan.grid) <= limit)
      return {};
    return Error{ErrorCode::LimitExceeded,
                 concat(because, ", so all its blocks must be resident together: the launch has ",
                        volumeOf(plan.grid), ", and the limit on ", gpu.name, " is ", limit,
                        " blocks of ", threads, " threads"),
                 concat("launch at most ", limit * threads, " threads, and loop over the rest")};
  }

  Code &code;
  const Gpu &gpu;
  const Entry &entry;
  const Kernel &kernel;
  const Geometry &geometry;
  Plan plan = {};
};

} // namespace

bool overlapsWritableSpan(const Kernel &kernel, std::span<const Argument> arguments) {
  auto spanAt = [&](size_t index) {
    const Parameter &parameter = kernel.parameters[index];
    auto start = reinterpret_cast<uintptr_t>(arguments[index].data);
    return std::pair(start,
                     start + (parameter.isSpan ? arguments[index].count * parameter.type.size : 0));
  };
  for (size_t written = 0; written < arguments.size(); ++written) {
    if (kernel.parameters[written].readOnly)
      continue;
    auto [start, end] = spanAt(written);
    for (size_t other = 0; other < arguments.size(); ++other)
      if (auto [otherStart, otherEnd] = spanAt(other);
          other != written && std::max(start, otherStart) < std::min(end, otherEnd))
        return true;
  }
  return false;
}

Result<Plan> planLaunch(Code &code, const Kernel &kernel, const Geometry &geometry, bool overlaps) {
  // The spans of a group's member may overlap those of the other members.
  bool mayOverlap = geometry.member || overlaps;
  const Entry &entry = *DCC_TRY(chooseEntry(code.image, kernel, mayOverlap));
  return Planner(code, entry, kernel, geometry).makePlan();
}

} // namespace dcc::runtime::cuda
