#include <dotcompute/kernel.h>

[[dc::kernel]]
void indices(dc::span<int> local, dc::span<int> group) {
  auto g = dc::thread_id(), t = dc::thread_idx(), b = dc::block_id();
  int width = dc::block_dim().x * dc::grid_dim().x;
  int height = dc::block_dim().y * dc::grid_dim().y;
  int i = (g.z * height + g.y) * width + g.x;
  if (i >= local.size())
    return;
  local[i] = t.x + 100 * t.y + 10000 * t.z;
  group[i] = b.x + 100 * b.y + 10000 * b.z;
}
