// Checks a launch, and queues it for the interpreter.

#include "test/cuda/driver/Machine.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

namespace dcc::runtime::cuda {
namespace {

constexpr size_t kMaxParameterBytes = 4096;

uint64_t volumeOf(const ptx::Dim3 &extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

bool isWithin(const ptx::Dim3 &extent, const ptx::Dim3 &limit) {
  return std::ranges::min(extent) > 0 && std::ranges::equal(extent, limit, std::less_equal());
}

void checkLimits(const FunctionState &function, const ptx::Launch &launch) {
  require(isWithin(launch.grid, kMaxGrid), "the grid must be within the GPU's limits");
  require(isWithin(launch.block, kMaxBlock), "the block must be within the GPU's limits");
  require(std::cmp_less_equal(volumeOf(launch.block), function.maxBlockThreads),
          "the block must be within the function's limit", CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  require(function.entry->requiredThreads.value_or(launch.block) == launch.block,
          "the block must be the one that .reqntid gives");
  require(std::cmp_less_equal(launch.dynamicSharedBytes, function.maxDynamicSharedBytes),
          "dynamic shared memory must be within the function's limit");
  if (!launch.cooperative)
    return;
  require(launchesCooperatively(), "the GPU must have cooperative launch",
          CUDA_ERROR_NOT_SUPPORTED);
  int resident =
      multiprocessors() *
      residentBlocksPerMultiprocessor(function, volumeOf(launch.block), launch.dynamicSharedBytes);
  require(std::cmp_less_equal(volumeOf(launch.grid), resident), "every block must be resident",
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

std::vector<std::string> copyParameters(const ptx::Entry &entry, void **addresses) {
  std::vector<std::string> values;
  size_t end = 0;
  for (const auto &[size, alignment] : entry.parameters) {
    require(addresses && *addresses, "each parameter must have an address");
    values.emplace_back(static_cast<const char *>(*addresses++), size);
    end = (end + alignment - 1) / alignment * alignment + size;
  }
  require(end <= kMaxParameterBytes, "the parameters must fit in 4 KiB");
  return values;
}

std::vector<ptx::Allocation> listReachableMemory() {
  std::vector<ptx::Allocation> memory;
  for (const auto &[address, bytes] : current().allocations)
    memory.push_back({std::bit_cast<void *>(address), bytes});
  for (CUcontext peer : current().peers)
    for (const auto &[address, bytes] : peer->allocations)
      memory.push_back({std::bit_cast<void *>(address), bytes});
  for (const auto &[address, registration] : machine().registrations)
    if (registration.isMappedIn(current()))
      memory.push_back({address, registration.bytes});
  return memory;
}

CUresult report(const ptx::Fault &fault) {
  if (fault.kind == ptx::FaultKind::Assert)
    return CUDA_ERROR_ASSERT;
  std::fprintf(stderr, "libcuda: %s\n", fault.message.c_str());
  switch (fault.kind) {
  case ptx::FaultKind::IllegalAddress:
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  case ptx::FaultKind::MisalignedAddress:
    return CUDA_ERROR_MISALIGNED_ADDRESS;
  case ptx::FaultKind::IllegalInstruction:
    return CUDA_ERROR_ILLEGAL_INSTRUCTION;
  case ptx::FaultKind::Deadlock:
    return CUDA_ERROR_LAUNCH_TIMEOUT;
  default:
    return CUDA_ERROR_LAUNCH_FAILED;
  }
}

CUresult enqueue(const char *name, CUfunction handle, const ptx::Launch &shape, CUstream stream,
                 void **parameters, void **extra) {
  std::string details = concat("grid=", join(shape.grid, ","), " block=", join(shape.block, ","),
                               " shared=", shape.dynamicSharedBytes);
  return call(name, Needs::Context, details, [&] {
    const FunctionState &function = locate(handle);
    require(!extra, "'extra' must be null");
    checkLimits(function, shape);
    current().hasLaunched = true;
    auto run = [function, shape, values = copyParameters(*function.entry, parameters),
                memory = listReachableMemory()] {
      std::vector<const void *> addresses(values.size());
      std::ranges::transform(values, addresses.begin(),
                             [](const std::string &v) { return v.data(); });
      ptx::Launch launch = shape;
      launch.parameters = addresses;
      launch.allocations = memory;
      std::optional<ptx::Fault> fault = function.code->launch(*function.entry, launch);
      return fault ? report(*fault) : CUDA_SUCCESS;
    };
    locate(stream).add(std::move(run));
  });
}

} // namespace

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **parameters, void **extra) {
  ptx::Launch shape{
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, {}, /*cooperative=*/false, {}};
  return enqueue(__func__, function, shape, stream, parameters, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void **parameters) {
  ptx::Launch shape{
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, {}, /*cooperative=*/true, {}};
  return enqueue(__func__, function, shape, stream, parameters, nullptr);
}

} // namespace dcc::runtime::cuda
