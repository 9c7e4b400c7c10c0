#include <dotcompute/kernel.h>

[[dc::kernel]]
void add(dc::span<const float> a, dc::span<const float> b, dc::span<float> sum) {
  int i = dc::thread_id().x;
  if (i < sum.size())
    sum[i] = a[i] + b[i];
}
