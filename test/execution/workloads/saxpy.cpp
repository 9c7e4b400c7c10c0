#include <dotcompute/kernel.h>

[[dc::kernel]]
void saxpy(float a, dc::span<const float> x, dc::span<float> y, int n) {
  int i = dc::thread_id().x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}
