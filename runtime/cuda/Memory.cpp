#include "runtime/cuda/Memory.h"

#include "runtime/support/Rounding.h"

#include <algorithm>

namespace dcc::runtime::cuda {

/// Of what `cuMemAlloc` returns.
static constexpr size_t kAllocationAlignment = 256;

static size_t offsetIn(const Region &region, const Argument &argument) {
  return static_cast<char *>(argument.data) - region.bytes.data();
}

static void placeSpans(const Region &region, CUdeviceptr start, std::span<const Argument> arguments,
                       std::span<CUdeviceptr> addresses) {
  for (size_t index : region.parameters)
    addresses[index] = start + offsetIn(region, arguments[index]);
}

Result<CUdeviceptr> Memory::upload(std::span<const char> bytes, size_t alignment, size_t anchor) {
  // An allocation has no slack unless it needs some, so that compute-sanitizer sees each overrun.
  alignment = std::max(alignment, kAllocationAlignment);
  size_t slack = roundUp(anchor, kAllocationAlignment) - anchor + alignment - kAllocationAlignment;
  CUdeviceptr base =
      allocations.emplace_back(DCC_TRY(allocate(context, bytes.size() + slack))).get();
  CUdeviceptr start = roundUp(base + anchor, alignment) - anchor;
  DCC_TRY(api().cuMemcpyHtoDAsync(start, bytes.data(), bytes.size(), stream));
  return start;
}

Result<CUdeviceptr> Memory::map(std::span<char> bytes) {
  return pins.emplace_back(DCC_TRY(Pin::create(context, bytes))).address();
}

Result<std::vector<CUdeviceptr>> Memory::uploadSpans(const Kernel &kernel,
                                                     std::span<const Argument> given) {
  auto alignmentOf = [&](size_t index) { return kernel.parameters[index].type.alignment; };
  std::vector<CUdeviceptr> addresses(given.size());
  std::vector<Argument> arguments(given.begin(), given.end());
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].placement == Placement::Copied)
      continue;
    addresses[i] = given[i].placement == Placement::Mapped
                       ? DCC_TRY(map(bytesOf(kernel.parameters[i], given[i])))
                       : reinterpret_cast<CUdeviceptr>(given[i].data);
    arguments[i].count = 0;
  }
  for (const Region &region : findRegions(kernel, arguments)) {
    size_t strictest = std::ranges::max(region.parameters, {}, alignmentOf);
    CUdeviceptr start = DCC_TRY(
        upload(region.bytes, alignmentOf(strictest), offsetIn(region, arguments[strictest])));
    placeSpans(region, start, arguments, addresses);
  }
  for (const Region &region : findWritableRegions(kernel, arguments))
    outputs.push_back({region.bytes, addresses[region.parameters.front()]});
  return addresses;
}

Result<std::vector<CUdeviceptr>> Memory::mapSpans(const Kernel &kernel,
                                                  std::span<const Argument> arguments) {
  std::vector<CUdeviceptr> addresses(arguments.size());
  for (const Region &region : findRegions(kernel, arguments))
    placeSpans(region, DCC_TRY(map(region.bytes)), arguments, addresses);
  return addresses;
}

Status Memory::download() {
  for (const Output &output : outputs)
    DCC_TRY(api().cuMemcpyDtoHAsync(output.host.data(), output.device, output.host.size(), stream));
  return {};
}

Status Memory::copy(std::span<char> bytes, Launch::Toward side) {
  for (const auto &[host, device] : outputs)
    if (std::optional<size_t> offset = findWithin(host, bytes))
      return side == Launch::Toward::Host
                 ? api().cuMemcpyDtoHAsync(bytes.data(), device + *offset, bytes.size(), stream)
                 : api().cuMemcpyHtoDAsync(device + *offset, bytes.data(), bytes.size(), stream);
  return {};
}

} // namespace dcc::runtime::cuda
