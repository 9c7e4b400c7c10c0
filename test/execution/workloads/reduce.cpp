#include <dotcompute/kernel.h>

[[dc::kernel]]
void reduce(dc::span<const int> values, dc::span<int> total, int n) {
  auto s = dc::shared<int>(256);
  int t = dc::thread_idx().x, i = dc::thread_id().x;
  s[t] = i < n ? values[i] : 0;
  dc::barrier();
  for (int gap = dc::block_dim().x / 2; gap > 0; gap /= 2) {
    if (t < gap)
      s[t] += s[t + gap];
    dc::barrier();
  }
  if (t == 0)
    dc::atomic_add(total[0], s[0]);
}
