#include <dotcompute/kernel.h>

// The loop's exit comes from shared memory, and a barrier sits under a condition that differs between blocks.
[[dc::kernel, dc::block_size(64)]]
void relax(dc::span<int> level) {
  auto s = dc::shared<int>(64);
  auto changed = dc::shared<int>(1);
  int t = dc::thread_idx().x, i = dc::thread_id().x;
  s[t] = i < level.size() ? level[i] : 0;
  if (dc::block_id().x % 2 == 0) {
    while (true) {
      if (t == 0)
        changed[0] = 0;
      dc::barrier();
      int best = t > 0 ? dc::min(s[t], s[t - 1] + 1) : s[t];
      dc::barrier();
      if (best < s[t]) {
        s[t] = best;
        dc::atomic_or(changed[0], 1);
      }
      dc::barrier();
      if (changed[0] == 0)
        break;
      dc::barrier();
    }
  }
  if (i < level.size())
    level[i] = s[t];
}
