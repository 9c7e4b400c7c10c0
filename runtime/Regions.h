// The host memory that a launch's spans cover, for drivers whose devices work on a copy of it.
#pragma once

#include "runtime/Device.h"

namespace dcc::runtime {

/// Bytes that one span covers, or several that overlap. A device must hold them in one piece, so
/// that the spans overlap there in the same way.
struct Region {
  std::span<char> bytes;
  /// The indices of the parameters whose spans lie in it.
  std::vector<size_t> parameters;
};

/// The memory of an argument.
std::span<char> bytesOf(const Parameter &parameter, const Argument &argument);

/// How far into `whole` its `part` starts, if it is one.
std::optional<size_t> findWithin(std::span<const char> whole, std::span<const char> part);

/// In order of address. An empty span is in no region, and nor is one in a `Buffer`.
std::vector<Region> findRegions(const Kernel &kernel, std::span<const Argument> arguments);

/// Likewise for the writable spans alone: what has to be copied back.
std::vector<Region> findWritableRegions(const Kernel &kernel, std::span<const Argument> arguments);

} // namespace dcc::runtime
