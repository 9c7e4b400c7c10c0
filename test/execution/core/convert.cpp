#include <dotcompute/kernel.h>

#include <cstdint>

[[dc::kernel]]
void convert(dc::span<const uint32_t> u, dc::span<const float> f, dc::span<float> from_u,
             dc::span<uint32_t> to_u, dc::span<int64_t> wide, dc::span<int> bits) {
  int i = dc::thread_id().x;
  if (i >= u.size())
    return;
  from_u[i] = float(u[i]);
  to_u[i] = uint32_t(dc::abs(f[i]));
  wide[i] = int64_t(f[i]) + int32_t(u[i]) + int64_t((uint64_t(u[i]) * u[i]) >> 33);
  bits[i] = dc::bit_cast<int>(f[i]) ^ (dc::popcount(u[i]) + 64 * dc::clz(u[i]));
}
