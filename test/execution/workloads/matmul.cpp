#include <dotcompute/kernel.h>

[[dc::kernel]]
void matmul(dc::span<const float> a, dc::span<const float> b, dc::span<float> c, int n) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x >= n || y >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}
