#include <dotcompute/kernel.h>

[[dc::kernel]]
void tiled(dc::span<const float> a, dc::span<const float> b, dc::span<float> c, int n) {
  auto left = dc::shared<float>(256);
  auto right = dc::shared<float>(256);
  int tx = dc::thread_idx().x, ty = dc::thread_idx().y, x = dc::thread_id().x,
      y = dc::thread_id().y;
  float sum = 0;
  for (int at = 0; at < n; at += 16) {
    left[ty * 16 + tx] = y < n && at + tx < n ? a[y * n + at + tx] : 0;
    right[ty * 16 + tx] = x < n && at + ty < n ? b[(at + ty) * n + x] : 0;
    dc::barrier();
    for (int k = 0; k < 16; ++k)
      sum += left[ty * 16 + k] * right[k * 16 + tx];
    dc::barrier();
  }
  if (x < n && y < n)
    c[y * n + x] = sum;
}
