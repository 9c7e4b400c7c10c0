// Kernels that are launched in turn, and their fusions.
#include <dotcompute/kernel.h>

[[dc::kernel]] void scale(dc::span<const int> in, dc::span<int> scaled, int by) {
  if (int i = dc::thread_id().x; i < scaled.size())
    scaled[i] = in[i] * by;
}

[[dc::kernel]] void shift(dc::span<const int> scaled, dc::span<int> shifted, int by, int n) {
  if (int i = dc::thread_id().x; i < n)
    shifted[i] = scaled[i] + by;
}

[[dc::kernel]] void fold(dc::span<const int> shifted, dc::span<int> out) {
  if (int i = dc::thread_id().x; i < out.size())
    out[i] ^= shifted[i];
}

[[dc::fuse(scale, shift, fold)]] void chain();
[[dc::fuse(scale, shift, fold), dc::temporary("scaled", "shifted")]] void chain_in_registers();

struct Size {
  int width, height;
};

namespace image {

[[dc::kernel]] void slopes(dc::span<const int> in, dc::span<int> pairs, Size size) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x >= size.width || y >= size.height)
    return;
  int i = y * size.width + x;
  pairs[2 * i] = in[i] - (x > 0 ? in[i - 1] : 0);
  pairs[2 * i + 1] = in[i] - (y > 0 ? in[i - size.width] : 0);
}

[[dc::kernel]] void strength(dc::span<const int> pairs, dc::span<int> out, Size size) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x < size.width && y < size.height)
    for (int k = 0; k < 2; ++k)
      out[y * size.width + x] += dc::abs(pairs[2 * (y * size.width + x) + k]);
}

} // namespace image

[[dc::fuse(image::slopes, "strength"), dc::temporary("pairs")]] void edges();

[[dc::kernel, dc::block_size(64)]] void square(dc::span<const int> in, dc::span<int> squares,
                                               int n) {
  if (int i = dc::thread_id().x; i < n)
    squares[i] = in[i] * in[i];
}

[[dc::kernel, dc::block_size(64)]] void add_up(dc::span<const int> squares, dc::span<int> total,
                                               int n) {
  auto room = dc::shared<int>(64);
  int t = dc::thread_idx().x, i = dc::block_id().x * dc::block_dim().x + t;
  room[t] = i < n ? squares[i] : 0;
  dc::barrier();
  if (t == 0)
    for (int value : room)
      dc::atomic_add(total[0], value);
}

[[dc::fuse(square, add_up), dc::temporary("squares")]] void norm();
