#include "runtime/Regions.h"

#include <algorithm>

namespace dcc::runtime {

std::optional<size_t> findWithin(std::span<const char> whole, std::span<const char> part) {
  size_t offset =
      reinterpret_cast<uintptr_t>(part.data()) - reinterpret_cast<uintptr_t>(whole.data());
  if (offset >= whole.size() || part.size() > whole.size() - offset)
    return std::nullopt;
  return offset;
}

std::span<char> bytesOf(const Parameter &parameter, const Argument &argument) {
  return {static_cast<char *>(argument.data),
          static_cast<size_t>(argument.count * parameter.type.size)};
}

static std::vector<Region> mergeSpans(const Kernel &kernel, std::span<const Argument> arguments,
                                      bool writableOnly) {
  std::vector<size_t> spans;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter &parameter = kernel.parameters[i];
    if (parameter.isSpan && arguments[i].count > 0 && !arguments[i].buffer &&
        !(writableOnly && parameter.readOnly))
      spans.push_back(i);
  }
  std::ranges::sort(spans, {}, [&](size_t i) { return arguments[i].data; });

  std::vector<Region> regions;
  for (size_t i : spans) {
    std::span<char> bytes = bytesOf(kernel.parameters[i], arguments[i]);
    if (regions.empty() || bytes.data() >= std::to_address(regions.back().bytes.end()))
      regions.push_back({bytes, {}});
    Region &region = regions.back();
    size_t reach = std::to_address(bytes.end()) - region.bytes.data();
    region.bytes = {region.bytes.data(), std::max(region.bytes.size(), reach)};
    region.parameters.push_back(i);
  }
  return regions;
}

std::vector<Region> findRegions(const Kernel &kernel, std::span<const Argument> arguments) {
  return mergeSpans(kernel, arguments, /*writableOnly=*/false);
}

std::vector<Region> findWritableRegions(const Kernel &kernel, std::span<const Argument> arguments) {
  return mergeSpans(kernel, arguments, /*writableOnly=*/true);
}

} // namespace dcc::runtime
