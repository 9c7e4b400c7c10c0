#include <dotcompute/kernel.h>

// `in` and `out` may be one buffer: the second read must then see the first write.
[[dc::kernel]]
void overlap(dc::span<const int> in, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  out[i] = in[i] + 1;
  out[i] = out[i] + in[i];
}
