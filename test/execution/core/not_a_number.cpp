#include <dotcompute/kernel.h>

#include <algorithm>

[[dc::kernel]]
void not_a_number(dc::span<const float> a, dc::span<const float> b, dc::span<float> out,
                  dc::span<float> peak) {
  int i = dc::thread_id().x;
  if (i >= a.size())
    return;
  out[4 * i] = dc::min(a[i], b[i]); // as fmin: a NaN loses
  out[4 * i + 1] = dc::max(a[i], b[i]);
  out[4 * i + 2] = std::min(a[i], b[i]);
  out[4 * i + 3] = (a[i] != b[i]) + 2 * !(a[i] >= b[i]);
  dc::atomic_max(peak[0], -2.5f - i);
}
