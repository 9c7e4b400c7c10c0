#include <dotcompute/kernel.h>

[[dc::kernel]]
void spmv(dc::span<const int> starts, dc::span<const int> columns, dc::span<const float> values,
          dc::span<const float> x, dc::span<float> y, int n) {
  int row = dc::thread_id().x;
  if (row >= n)
    return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k)
    sum += values[k] * x[columns[k]];
  y[row] = sum;
}
