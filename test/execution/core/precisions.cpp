#include <dotcompute/kernel.h>

[[dc::kernel]]
void precisions(dc::span<const dc::half> h, dc::span<double> d, dc::span<dc::half> back) {
  int i = dc::thread_id().x;
  if (i >= d.size())
    return;
  d[i] = dc::sqrt(d[i]) + 1e-12 * float(h[i]);
  back[i] = dc::half(float(h[i]) * 0.5f);
}
