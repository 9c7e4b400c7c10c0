// Kernels in the shapes that coarsening, and the passes after it, treat differently.
#include <cstdint>
#include <dotcompute/kernel.h>

[[dc::kernel]] void unguarded(dc::span<const uint8_t> in, dc::span<uint8_t> out) {
  int i = dc::thread_id().x;
  out[i] = in[3 * i] + 2 * in[3 * i + 2];
}

[[dc::kernel]] void shifted(dc::span<const int> in, dc::span<int> out, int by, int n) {
  int i = dc::thread_id().x;
  if (i >= n)
    return;
  out[i] = in[i + by] - (i > 0 ? in[i - 1] : 7);
  if (in[i] % 3 == 0)
    out[n + i] = i;
}

struct Shape {
  int width, height;
};

[[dc::kernel]] void stencil(dc::span<const int> in, dc::span<int> out, int width, Shape shape) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x >= shape.width || y >= shape.height)
    return;
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      sum += (dy + 2) *
             in[dc::clamp(y + dy, 0, shape.height - 1) * width + dc::clamp(x + dx, 0, width - 1)];
  out[y * width + x] = sum;
}

[[dc::kernel]] void product(dc::span<const int> a, dc::span<const int> b, dc::span<int> c, int rows,
                            int inner, int columns) {
  int x = dc::thread_id().x, y = dc::thread_id().y, z = dc::thread_id().z;
  if (x >= columns || y >= rows || z >= 2)
    return;
  int sum = z;
  for (int k = 0; k < inner; ++k)
    sum += a[y * inner + k] * b[k * columns + x];
  c[(z * rows + y) * columns + x] = sum;
}

[[dc::kernel]] void tiles(dc::span<const int> a, dc::span<const int> b, dc::span<int> c, int n) {
  auto left = dc::shared<int>(64), right = dc::shared<int>(64);
  int tx = dc::thread_idx().x, ty = dc::thread_idx().y;
  int x = dc::thread_id().x, y = dc::thread_id().y, sum = 0;
  for (int at = 0; at < n; at += 8) {
    left[ty * 8 + tx] = y < n && at + tx < n ? a[y * n + at + tx] : 0;
    right[ty * 8 + tx] = x < n && at + ty < n ? b[(at + ty) * n + x] : 0;
    dc::barrier();
    for (int k = 0; k < 8; ++k)
      sum += left[ty * 8 + k] * right[k * 8 + tx];
    dc::barrier();
  }
  if (x < n && y < n)
    c[y * n + x] = sum;
}

[[dc::kernel]] void block_sums(dc::span<const int> in, dc::span<int> sums, dc::span<int> total) {
  auto room = dc::shared<int>(256);
  int t = dc::thread_idx().x, i = dc::thread_id().x;
  dc::barrier();
  room[t] = i < in.size() ? in[i] : 0;
  dc::barrier();
  dc::barrier();
  for (int gap = dc::block_dim().x / 2; gap > 0; gap /= 2) {
    if (t < gap)
      room[t] += room[t + gap];
    dc::barrier();
  }
  if (t == 0) {
    sums[dc::grid_dim().x - 1 - dc::block_id().x] = room[0];
    dc::atomic_add(total[0], room[0]);
  }
}

/// Blocks differ in how many barriers they pass, so they cannot run in lockstep.
[[dc::kernel]] void uneven_blocks(dc::span<int> out) {
  auto room = dc::shared<int>(32);
  int t = dc::thread_idx().x, value = t;
  for (int round = 0; round < dc::block_id().x; ++round) {
    room[t] = value;
    dc::barrier();
    value = room[(t + 1) % 32];
    dc::barrier();
  }
  out[dc::thread_id().x] = value;
}

/// The copies part ways before they ask for their index.
[[dc::kernel]] void late_index(dc::span<const int> in, dc::span<int> out) {
  auto room = dc::shared<int>(32);
  room[dc::thread_idx().x] = in[dc::thread_id().x];
  dc::barrier();
  if (room[31 - dc::thread_idx().x] % 2 == 0)
    out[dc::thread_id().x] = dc::block_id().x;
}

[[dc::kernel]] void totals(dc::span<const int> in, dc::span<int> bins, dc::span<int> largest,
                           dc::span<int> rest) {
  int i = dc::thread_id().x;
  if (i >= in.size())
    return;
  dc::atomic_add(bins[in[i] % bins.size()], 1);
  if (in[i] % 5 != 0)
    dc::atomic_max(largest[0], in[i]);
  dc::atomic_sub(rest[1], in[i] % 100);
}
