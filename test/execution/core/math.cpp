#include <dotcompute/kernel.h>

[[dc::kernel]]
void math(dc::span<const float> x, dc::span<float> out) {
  int i = dc::thread_id().x, n = x.size();
  if (i >= n)
    return;
  float v = x[i], p = dc::abs(v) + 0.125f;
  const float results[] = {dc::sin(v),   dc::cos(v),        dc::tan(v / 8),      dc::exp(v),
                           dc::log(p),   dc::pow(p, v / 4), dc::pow(v, 3.0f),    dc::sqrt(p),
                           dc::rsqrt(p), dc::tanh(v * 20),  dc::atan2(v, 1 - p), dc::erf(v),
                           dc::floor(v), dc::round(v),      dc::fmod(v, 1.5f),   dc::log2(p)};
  for (int k = 0; k < 16; ++k)
    out[k * n + i] = results[k];
}
