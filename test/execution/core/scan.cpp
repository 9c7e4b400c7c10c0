#include <dotcompute/kernel.h>

static int inclusive_scan(dc::span<int> scratch, int value) {
  int t = dc::thread_idx().x;
  scratch[t] = value;
  dc::barrier();
  for (int distance = 1; distance < dc::block_dim().x; distance *= 2) {
    int left = t >= distance ? scratch[t - distance] : 0;
    dc::barrier();
    scratch[t] += left;
    dc::barrier();
  }
  return scratch[t];
}

[[dc::kernel]]
void scan(dc::span<const int> in, dc::span<int> out) {
  int i = dc::thread_id().x;
  int mine = i < in.size() ? in[i] : 0;
  int total = inclusive_scan(dc::shared<int>(256), mine);
  if (i < out.size())
    out[i] = total - mine;
}
