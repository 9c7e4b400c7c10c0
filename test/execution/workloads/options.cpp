#include <dotcompute/kernel.h>

static float normal_cdf(float d) {
  float k = 1 / (1 + 0.2316419f * dc::abs(d));
  float poly =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * dc::exp(-0.5f * d * d) * poly;
  return d > 0 ? 1 - tail : tail;
}

[[dc::kernel]]
void options(dc::span<const float> spot, dc::span<const float> years, dc::span<float> call,
             float rate, float vol, int n) {
  int i = dc::thread_id().x;
  if (i >= n)
    return;
  float spread = vol * dc::sqrt(years[i]);
  float d = (dc::log(spot[i]) + (rate + 0.5f * vol * vol) * years[i]) / spread;
  call[i] = spot[i] * normal_cdf(d) - dc::exp(-rate * years[i]) * normal_cdf(d - spread);
}
