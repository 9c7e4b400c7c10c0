#include <dotcompute/kernel.h>

#include <cstdint>
#include <limits>

#ifndef ELEMENT
#define ELEMENT int32_t
#endif
using T = ELEMENT;

static bool divides(T a, T b) {
  return b != 0 &&
         !(std::numeric_limits<T>::min() != 0 && a == std::numeric_limits<T>::min() && b == T(-1));
}

// Row k of `out` is result k of `reference` in cases.py.
[[dc::kernel]]
void arithmetic(dc::span<const T> as, dc::span<const T> bs, T uniform, dc::span<T> out,
                dc::span<float> floats, dc::span<double> doubles) {
  int i = dc::thread_id().x, n = as.size(), row = 0;
  if (i >= n)
    return;
  auto put = [&](auto value) { out[n * row++ + i] = T(value); };
  T a = as[i], b = bs[i];
  int shift = int(b & (8 * sizeof(T) - 1));
  put(divides(a, b) ? a / b : 0);
  put(divides(a, b) ? a % b : 0);
  put(divides(a, uniform) ? a / uniform : 0);
  put(divides(a, uniform) ? a % uniform : 0);
  put(a / T(7));
  put(a % T(7));
  put(a / T(8));
  put(a % T(8));
  put(a / T(-3));
  put(uint64_t(a) * uint64_t(b));
  put(uint64_t(a) - uint64_t(b));
  put(uint64_t(a) << shift);
  put(a >> shift);
  put(dc::min(a, b));
  put(dc::max(a, b));
  put((a < b) + 2 * (a <= uniform) + 4 * (a == b));
  put(dc::popcount(a));
  put(dc::clz(a));
  floats[i] = float(a);
  doubles[i] = double(a);
}
