#include <dotcompute/kernel.h>

#include <cstdint>

[[dc::kernel]]
void saturate(dc::span<const float> x, dc::span<int8_t> i1, dc::span<uint8_t> u1,
              dc::span<int16_t> i2, dc::span<uint16_t> u2, dc::span<int32_t> i4,
              dc::span<uint32_t> u4, dc::span<int64_t> i8, dc::span<uint64_t> u8) {
  int i = dc::thread_id().x;
  if (i >= x.size())
    return;
  i1[i] = dc::saturate_cast<int8_t>(x[i]);
  u1[i] = dc::saturate_cast<uint8_t>(x[i]);
  i2[i] = dc::saturate_cast<int16_t>(x[i]);
  u2[i] = dc::saturate_cast<uint16_t>(x[i]);
  i4[i] = dc::saturate_cast<int32_t>(x[i]);
  u4[i] = dc::saturate_cast<uint32_t>(x[i]);
  i8[i] = dc::saturate_cast<int64_t>(x[i]);
  u8[i] = dc::saturate_cast<uint64_t>(x[i]);
}
