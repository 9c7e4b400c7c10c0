#include <dotcompute/kernel.h>

[[dc::kernel]]
void strict(dc::span<const float> x, dc::span<float> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  float sum = 0, lost = 0; // Kahan summation: wrong if anything is reassociated or fused
  for (int k = 0; k < 64; ++k) {
    float term = x[64 * i + k] * 1.1f - lost;
    float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  out[i] = sum;
}
