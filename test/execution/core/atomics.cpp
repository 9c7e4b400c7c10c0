#include <dotcompute/kernel.h>

[[dc::kernel]]
void atomics(dc::span<const int> in, dc::span<int> ints, dc::span<unsigned> words,
             dc::span<float> sum) {
  int i = dc::thread_id().x;
  if (i >= in.size())
    return;
  int v = in[i];
  dc::atomic_min(ints[0], v);
  dc::atomic_max(ints[1], v);
  dc::atomic_sub(ints[2], v);
  dc::atomic_max(words[0], unsigned(v));
  dc::atomic_xor(words[1], unsigned(v));
  dc::atomic_add(sum[0], float(v));
  unsigned seen = dc::atomic_load(words[2]), before;
  do {
    before = seen;
    seen = dc::atomic_compare_exchange(words[2], before, before * unsigned(v | 1));
  } while (seen != before);
}
