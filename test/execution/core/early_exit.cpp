#include <dotcompute/kernel.h>

// Threads that have returned no longer count at a barrier.
[[dc::kernel]]
void early_exit(dc::span<const int> in, dc::span<int> out) {
  auto s = dc::shared<int>(64);
  int t = dc::thread_idx().x, i = dc::thread_id().x;
  if (i >= in.size())
    return;
  s[t] = in[i];
  dc::barrier();
  out[i] = s[t / 2];
}
