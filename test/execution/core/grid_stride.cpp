#include <dotcompute/kernel.h>

[[dc::kernel]]
void grid_stride(dc::span<int> data, int step) {
  int stride = dc::block_dim().x * dc::grid_dim().x;
  for (int i = dc::thread_id().x; i < data.size(); i += stride)
    data[i] += step * i;
}
