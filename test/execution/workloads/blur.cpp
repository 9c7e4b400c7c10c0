#include <dotcompute/kernel.h>

[[dc::kernel]]
void blur(dc::span<const float> image, dc::span<float> out, int n) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x >= n || y >= n)
    return;
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx)
      sum += image[dc::min(dc::max(y + dy, 0), n - 1) * n + dc::min(dc::max(x + dx, 0), n - 1)];
  out[y * n + x] = sum * 0.04f;
}
