#include <dotcompute/kernel.h>

[[dc::kernel]]
void median(dc::span<const float> in, dc::span<float> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  float window[7];
  for (int k = 0; k < 7; ++k) {
    float v = in[dc::clamp(i + k - 3, 0, in.size() - 1)];
    int j = k;
    for (; j > 0 && window[j - 1] > v; --j)
      window[j] = window[j - 1];
    window[j] = v;
  }
  out[i] = window[3];
}
