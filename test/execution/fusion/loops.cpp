// Kernels with loops, which fusion joins where it may.
#include <dotcompute/kernel.h>

static int count_threads() { return dc::grid_dim().x * dc::block_dim().x; }

[[dc::kernel]] void scale(dc::span<const int> in, dc::span<int> scaled, int n) {
  for (int i = dc::thread_id().x; i < n; i += count_threads())
    scaled[i] = in[i] * 7;
}

[[dc::kernel]] void spread(dc::span<const int> scaled, dc::span<int> pairs, int m) {
  for (int i = dc::thread_id().x; i < m; i += count_threads()) {
    pairs[2 * i] = scaled[i] + 1;
    pairs[2 * i + 1] = scaled[i] ^ i;
  }
}

[[dc::kernel]] void add_up(dc::span<const int> pairs, dc::span<int> total, int n) {
  int sum = 0;
  for (int i = dc::thread_id().x; i < n; i += count_threads())
    sum += pairs[2 * i] - 3 * pairs[2 * i + 1];
  dc::atomic_add(total[0], sum);
}

[[dc::fuse(scale, spread, add_up)]] void strided();
[[dc::fuse(scale, spread, add_up), dc::temporary("scaled", "pairs")]] void strided_in_registers();

/// Only the first two loops can become one: the third reads ahead, and the last needs a total.
[[dc::kernel]] void passes(dc::span<int> data, dc::span<int> out, int rows, int width) {
  if (dc::thread_id().x >= rows)
    return;
  int start = dc::thread_id().x * width, sum = 0;
  for (int k = 0; k < width; ++k)
    data[start + k] *= 3;
  for (int k = 0; k < width; ++k)
    data[start + k] += k;
  for (int k = 0; k < width - 1; ++k) {
    out[start + k] = data[start + k + 1];
    sum += out[start + k];
  }
  for (int k = 0; k < width; ++k)
    out[start + k] -= sum;
}

[[dc::fuse(passes)]] void fewer_passes();
