#include <dotcompute/kernel.h>

[[dc::kernel]]
void histogram(dc::span<const unsigned char> bytes, dc::span<int> bins, int n) {
  int i = dc::thread_id().x;
  if (i < n)
    dc::atomic_add(bins[bytes[i]], 1);
}
