#include "runtime/cuda/Call.h"

#include <algorithm>

namespace dcc::runtime::cuda {

/// The buffer for `printf` is a ring, in which a launch that prints more loses its oldest lines.
static constexpr size_t kPrintBufferBytes = size_t{64} << 20;

static Status enlargePrintBuffer() {
  size_t bytes = 0;
  DCC_TRY(api().cuCtxGetLimit(&bytes, CU_LIMIT_PRINTF_FIFO_SIZE));
  if (bytes >= kPrintBufferBytes)
    return {};
  CUresult result = api().cuCtxSetLimit.unchecked(CU_LIMIT_PRINTF_FIFO_SIZE, kPrintBufferBytes);
  // The size is fixed once a kernel that prints has been launched.
  return check(result == CUDA_ERROR_INVALID_VALUE ? CUDA_SUCCESS : result,
               api().cuCtxSetLimit.name);
}

Result<Call> Call::create(Code &code, const Kernel &kernel, const Geometry &geometry,
                          bool overlaps) {
  Call call;
  call.plan = DCC_TRY(planLaunch(code, kernel, geometry, overlaps));
  if (kernel.prints)
    DCC_TRY(enlargePrintBuffer());
  std::vector<Version> versions;
  if (!overlaps && !geometry.member)
    versions = DCC_TRY(planVersions(code, kernel, geometry, call.plan));
  versions.push_back({call.plan, call.plan.grid});
  for (const Version &version : versions)
    call.choices.emplace_back(version, sliceGrid(version.plan.grid, code.context->gpu.maxGrid));
  std::ranges::copy(geometry.threads(), call.description.threads);
  call.description.dynamicSharedBytes = static_cast<int32_t>(geometry.dynamicSharedBytes);
  call.description.system = {nullptr, 1, 0};
  return call;
}

void Call::choose(std::span<const Argument> arguments, bool isAligned) {
  chosen = isAligned ? 0 : choices.size() - 1;
  while (!choices[chosen].first.takes(arguments))
    ++chosen;
  std::ranges::copy(choices[chosen].first.seenGrid, description.grid);
}

Status Call::enqueue(CUstream stream) {
  const auto &[version, slices] = choices[chosen];
  CUfunction function = version.plan.function.handle;
  auto [x, y, z] = version.plan.block;
  for (const auto &[first, blocks] : slices) {
    std::ranges::copy(first, description.firstBlock);
    auto call = [&](const auto &entryPoint, auto... extra) {
      return entryPoint(function, blocks[0], blocks[1], blocks[2], x, y, z, plan.dynamicSharedBytes,
                        stream, parameters.data(), extra...);
    };
    DCC_TRY(plan.isCooperative ? call(api().cuLaunchCooperativeKernel)
                               : call(api().cuLaunchKernel, nullptr));
  }
  return {};
}

} // namespace dcc::runtime::cuda
