#pragma once

#include <cstddef>
#include <cstdint>

namespace dcc {

/// The units that cover `count`, which is not negative.
constexpr int64_t divideUp(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }

constexpr size_t roundUp(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

} // namespace dcc
