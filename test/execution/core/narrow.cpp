#include <dotcompute/kernel.h>

#include <cstdint>

[[dc::kernel]]
void narrow(dc::span<const uint8_t> a, dc::span<const int8_t> b, dc::span<uint8_t> mean,
            dc::span<int16_t> mix, dc::span<bool> less) {
  int i = dc::thread_id().x;
  if (i >= mean.size())
    return;
  uint8_t wrapped = a[i];
  wrapped += 200;
  mean[i] = (a[i] + wrapped) / 2;
  mix[i] = int16_t((b[i] >> 2) * 1500 + b[i] % 5 + (~a[i] >> 4));
  less[i] = unsigned(b[i]) < a[i];
}
