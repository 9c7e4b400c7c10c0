#include <dotcompute/kernel.h>

#include <cstddef>
#include <cstdint>

// Each index looks like `i` plus a constant, and some wrap in the middle of a vector.
[[dc::kernel]]
void wrapping(dc::span<const int> table, dc::span<int> out, unsigned back, int64_t far) {
  int i = dc::thread_id().x;
  if (12 * i >= out.size())
    return;
  auto results = out.subspan(12 * i, 12);
  unsigned u = i;
  results[0] = table[uint8_t(i + 201)];
  results[1] = table[int8_t(i + 5) + 128];
  results[2] = u + back < 100 ? table[u + back] : -1;
  results[3] = u - 3 < 500 ? table[u - 3] : -1;
  results[4] = table[size_t(i) + 2];
  results[5] = table[(int64_t(i) + far) - (int64_t(1) << 40)];
  results[6] = table[(i + 3) % 50];
  results[7] = table[(i + 3) & 31];
  results[8] = table[i / 3];
  results[9] = table[i ^ 5];
  results[10] = table[i | 1];
  results[11] = table[uint64_t(u + 0xFFFFFFF5u) >> 23];
}

// Guards that hold for the first and last lanes of a vector, but not for all between.
[[dc::kernel]]
void guards(dc::span<int> out, int hole, unsigned shift) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  if (i != hole)
    out[i] += 1;
  if (i < hole || i > hole + 2)
    out[i] += 10;
  if (unsigned(i) + shift > 3)
    out[i] += 100;
  if (int(unsigned(i) << 28) >= 0)
    out[i] += 1000;
  if (hole - i > 0)
    out[i] += 10000;
}

[[dc::kernel]]
void clamped_stencil(dc::span<const int> image, dc::span<int> out, int width, int height,
                     int radius) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x >= width || y >= height)
    return;
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      sum += (dx + 3 * dy) *
             image[dc::clamp(y + dy, 0, height - 1) * width + dc::clamp(x + dx, 0, width - 1)];
  sum += image[y * width + dc::max(x - 2, 0)] + 2 * image[y * width + dc::min(x + 2, width - 1)];
  sum += 3 * image[y * width + (x > 0 ? x - 1 : width - 1)];
  out[y * width + x] = sum;
}

// One pointer, into a different kind of memory in different lanes.
[[dc::kernel]]
void chosen_root(dc::span<const int> keys, dc::span<int> left, dc::span<int> right) {
  auto shared = dc::shared<int>(64);
  int i = dc::thread_id().x, t = dc::thread_idx().x, local[2] = {1, 2};
  if (i >= keys.size())
    return;
  shared[t] = 3;
  int *choices[] = {&left[i], &right[i], &shared[t], &local[0], &local[1]};
  *choices[keys[i]] += 100;
  left[i] += shared[t] + 2 * local[0] + 3 * local[1];
}

/// A group of lanes may lie within a row, cross its end, or start below zero.
[[dc::kernel]] void rows_and_columns(dc::span<int> out, int start, int width, int n) {
  int i = dc::thread_id().x;
  if (i >= n)
    return;
  int at = start + 2 * i, x = at % width;
  out[i] = at / width;
  out[n + i] = x > 0 && x < width - 1 ? x : -1;
  unsigned wrapped = static_cast<unsigned>(start) + 1500U + i;
  out[2 * n + i] = wrapped / static_cast<unsigned>(width);
  out[3 * n + i] = wrapped % 1000;
}
