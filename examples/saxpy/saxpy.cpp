#include <dotcompute/kernel.h>

[[dc::kernel]]
void saxpy(float a, dc::span<const float> x, dc::span<float> y) {
  int i = dc::thread_id().x;
  if (i < y.size())
    y[i] = a * x[i] + y[i];
}
