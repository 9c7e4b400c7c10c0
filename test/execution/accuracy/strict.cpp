#include <dotcompute/kernel.h>

[[dc::kernel]]
void strict(dc::span<const float> x, dc::span<const float> y, dc::span<const float> z,
            dc::span<float> out) {
  int i = dc::thread_id().x, n = x.size();
  if (i >= n)
    return;
  out[i] = x[i] * y[i] + z[i];
  out[n + i] = x[i] / y[i];
  out[2 * n + i] = x[i] / 3;
  out[3 * n + i] = 1 / dc::sqrt(x[i]);
  out[4 * n + i] = (x[i] + y[i]) - x[i];
}
