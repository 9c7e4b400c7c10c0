// Kernels that move only bytes and half-words, and so get narrow lanes.
#include <dotcompute/kernel.h>

using Bytes = dc::span<const unsigned char>;

/// Each result is at, or just past, an end of 16 bits.
[[dc::kernel]] void narrow_arithmetic(Bytes in, dc::span<const signed char> with,
                                      dc::span<const short> halves, dc::span<short> out) {
  int i = dc::thread_id().x, n = in.size();
  if (i >= n)
    return;
  int a = in[i], b = +with[i], h = halves[i];
  const int results[] = {(a * 257) >> 1,
                         (a * 258) >> 1,
                         (a * b) >> 3,
                         (a * b * 2) >> 2,
                         (a * 200 - 9) / 7,
                         (a * 200 + 9) / 7,
                         (a * b) % 11,
                         dc::abs(h) >> 1,
                         dc::min(a * 256, h) >> 4,
                         dc::max(a * 128, h) >> 4,
                         (b < 0 ? a << 8 : b) >> 5,
                         (h + b) >> 1,
                         (a << (b & 15)) >> 9,
                         h >> (a & 31),
                         static_cast<int>(static_cast<unsigned>(b) >> 9)};
  for (int k = 0; k < 15; ++k)
    out[k * n + i] = results[k];
}

/// Data decides which lanes run, and those past the end of `in` do not.
[[dc::kernel]] void some_bytes(Bytes keep, Bytes in, dc::span<unsigned char> out,
                               dc::span<short> triples) {
  int i = dc::thread_id().x;
  if (i >= keep.size() || keep[i] == 0)
    return;
  out[i] = in[i];
  for (int k = 0; k < 3; ++k)
    triples[3 * i + k] += keep[i];
}

[[dc::kernel]] void one_byte_of_some(Bytes keep, Bytes records, dc::span<unsigned char> out) {
  if (int i = dc::thread_id().x; i < keep.size() && keep[i] != 0)
    out[i] = records[8 * i + 4];
}
