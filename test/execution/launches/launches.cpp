#include <dotcompute/kernel.h>

// The kernels have no guard, so `out` shows which threads ran, and how often.
static int &own_cell(dc::span<int> out, int width, int height) {
  auto [x, y, z] = dc::thread_id();
  return out[(z * height + y) * width + x];
}

[[dc::kernel]]
void unobserved_block(dc::span<int> out, int width, int height) {
  own_cell(out, width, height) += 1;
}

[[dc::kernel]]
void observed_block(dc::span<int> out, int width, int height) {
  auto t = dc::thread_idx();
  own_cell(out, width, height) += 1 + t.x + 1000 * t.y + 1000000 * t.z;
}

[[dc::kernel, dc::block_size(6, 3)]]
void declared_block(dc::span<int> out, int width, int height) {
  own_cell(out, width, height) += 1;
}
