#include <dotcompute/kernel.h>

[[dc::kernel]]
void nested_barriers(dc::span<int> out, int outer, int inner, bool extra) {
  auto s = dc::shared<int>(30);
  auto t = dc::thread_idx(), size = dc::block_dim();
  int me = (t.z * size.y + t.y) * size.x + t.x, seen = -1;
  s[me] = me;
  dc::barrier();
  for (int a = 0; a < outer; ++a)
    for (int b = 0; b < inner; ++b) {
      seen = s[(me + 1) % 30]; // must be kept across the barriers, not loaded again
      dc::barrier();
      s[me] = seen + 1;
      if (extra)
        dc::barrier();
      dc::barrier();
    }
  int i = dc::block_id().x * 30 + me;
  if (i < out.size())
    out[i] = seen;
}
