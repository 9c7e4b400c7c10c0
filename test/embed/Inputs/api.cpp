#include <cassert>
#include <dotcompute/kernel.h>

[[dc::kernel]] void saxpy(float a, dc::span<const float> x, dc::span<float> y) {
  int i = dc::thread_id().x;
  if (i < y.size())
    y[i] = a * x[i] + y[i];
}

[[dc::kernel]] void bump(dc::span<unsigned char> bytes) {
  int i = dc::thread_id().x;
  if (i < bytes.size())
    ++bytes[i];
}

/// Right only if it reads `from` after the write.
[[dc::kernel]] void alias(dc::span<const int> from, dc::span<int> to) {
  int i = dc::thread_id().x;
  if (i >= to.size())
    return;
  to[i] = from[i] + 1;
  to[i] += from[i];
}

[[dc::kernel]] void mirror(dc::span<int> values) {
  dc::span<int> all = dc::dynamic_shared<int>();
  int i = dc::thread_idx().x;
  all[i] = values[i];
  dc::barrier();
  values[i] = all[all.size() - 1 - i];
}

[[dc::kernel, dc::backends(dc::backend::cpu, dc::backend::cuda), dc::block_size(32)]]
void rotate(dc::span<int> values) {
  int i = dc::thread_id().x;
  int next = values[(i + 1) % values.size()];
  dc::barrier(dc::scope::grid);
  values[i] = next;
}

struct Large {
  int values[2000];
};

[[dc::kernel]] void pick(Large table, dc::span<int> indices) {
  int i = dc::thread_id().x;
  if (i < indices.size())
    indices[i] = table.values[indices[i]];
}

[[dc::kernel]] void insist(dc::span<const int> values) { assert(values[0] == 0); }

[[dc::kernel, dc::backends(dc::backend::cpu)]] void await(dc::span<int> flag) {
  while (dc::atomic_load(flag[0]) == 0) {
  }
  flag[1] = 7;
}

namespace only {
[[dc::kernel, dc::backends(dc::backend::cpu)]] void halve(dc::span<float> x) {
  if (int i = dc::thread_id().x; i < x.size())
    x[i] /= 2;
}
} // namespace only
