#include <dotcompute/kernel.h>

[[dc::kernel]]
void gray(dc::span<const unsigned char> rgb, dc::span<unsigned char> out, int n) {
  int i = dc::thread_id().x;
  if (i < n)
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
