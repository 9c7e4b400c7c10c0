#include <dotcompute/kernel.h>

[[dc::kernel]]
void bitonic(dc::span<int> keys) {
  auto s = dc::dynamic_shared<int>();
  int t = dc::thread_idx().x, i = dc::thread_id().x;
  s[t] = i < keys.size() ? keys[i] : 2147483647;
  dc::barrier();
  for (int size = 2; size <= dc::block_dim().x; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2) {
      int other = t ^ gap;
      if (other > t && (s[t] > s[other]) == ((t & size) == 0)) {
        int held = s[t];
        s[t] = s[other];
        s[other] = held;
      }
      dc::barrier();
    }
  if (i < keys.size())
    keys[i] = s[t];
}
