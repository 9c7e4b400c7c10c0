#include <dotcompute/kernel.h>

[[dc::kernel]]
void compact(dc::span<const int> in, dc::span<int> count, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i < in.size() && in[i] % 3 == 0) {
    int slot = dc::atomic_add(count[0], 1);
    if (slot < out.size())
      out[slot] = in[i];
  }
}
