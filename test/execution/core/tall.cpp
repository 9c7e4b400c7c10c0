#include <dotcompute/kernel.h>

[[dc::kernel]]
void tall(dc::span<int> out, int height) {
  auto [x, y, z] = dc::thread_id();
  if (x < 2 && y < height)
    out[2 * y + x] = 10 * y + x + dc::grid_dim().y;
}
