#include <dotcompute/kernel.h>

[[dc::kernel]]
void warp(dc::span<const int> in, dc::span<int> sum, dc::span<int> mirror,
          dc::span<unsigned> votes) {
  int i = dc::thread_id().x;
  int v = i < in.size() ? in[i] : 0;
  int total = dc::warp_sum(v), other = dc::shuffle(v, 31 - dc::lane_id()) + dc::shuffle_down(v, 3);
  unsigned positive = dc::ballot(v > 0);
  if (i < in.size())
    sum[i] = total, mirror[i] = other, votes[i] = positive;
}
