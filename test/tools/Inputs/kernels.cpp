#include <dotcompute/kernel.h>

#include <array>
#include <cstdint>

static int id() { return dc::thread_id().x; }

[[dc::kernel]] void saxpy(float a, dc::span<const float> x, dc::span<float> y) {
  if (id() < y.size())
    y[id()] += a * x[id()];
}

/// Shows the order in which the elements arrived.
[[dc::kernel]] void number(dc::span<int> data) { data[id()] += 1000 * id(); }

[[dc::kernel]] void pair(dc::span<int> first, dc::span<int> second) {
  first[id()] = 1;
  second[id()] = 2;
}

[[dc::kernel]] void flip(dc::span<bool> flags) { flags[id()] = !flags[id()]; }

[[dc::kernel]] void scalars(bool on, int8_t small, uint64_t large, dc::half h, double d,
                            dc::span<double> out) {
  out[0] = on;
  out[1] = small;
  out[2] = double(large >> 32);
  out[3] = float(h);
  out[4] = d;
}

[[dc::kernel]] void tint(dc::span<dc::vec<float, 4>> pixels, dc::vec<float, 4> gain) {
  pixels[id()] = pixels[id()] + gain;
}

[[dc::kernel]] void rows(dc::span<std::array<int, 3>> data) { data[id()][2] += data[id()][0]; }

struct Corner {
  int16_t x;
  uint8_t größe;
};

struct Item {
  uint8_t tag;
  int64_t count;
  Corner corners[2];
  float grid[2][3];
};

[[dc::kernel]] void items(dc::span<Item> data, Corner step) {
  Item &item = data[id()];
  item.count += item.tag + step.x;
  item.corners[1].x += item.corners[0].größe;
  item.grid[1][0] += item.grid[0][2];
}

[[dc::kernel]] void peek(dc::span<const int> table, int at, dc::span<int> out) {
  out[id()] = table[at];
}

[[dc::kernel]] void poke(dc::span<int> out, int thread, int at) {
  if (id() == thread)
    out[at] = 7;
}

[[dc::kernel]] void append(dc::span<int> count, dc::span<int> list) {
  list[dc::atomic_add(count[0], 1)] = 1;
}

[[dc::kernel]] void staged(dc::span<int> out, int at) {
  dc::span<int> stage = dc::dynamic_shared<int>();
  stage[at] = stage.size();
  dc::barrier();
  out[0] = stage[0];
}

[[dc::kernel]] void plane(dc::span<int> out) { out[id()] = dc::thread_id().y; }

[[dc::kernel]] void idle(int n) {}

[[dc::kernel, dc::backends(dc::backend::cuda)]] void gpu_only(dc::span<int> out) { out[0] = 1; }

namespace left {
[[dc::kernel]] void twin(dc::span<int> out) { out[0] = 1; }
[[dc::kernel]] void only(dc::span<int> out) { out[0] = 3; }
} // namespace left

namespace right {
[[dc::kernel]] void twin(dc::span<int> out) { out[0] = 2; }
} // namespace right

template <class T, int N>
[[dc::kernel]] void sized(dc::span<int> out) {
  out[0] = N * sizeof(T);
}
template void sized<uint8_t, 3>(dc::span<int>);
template void sized<unsigned, 3>(dc::span<int>);
template void sized<dc::vec<dc::half, 4>, 3>(dc::span<int>);
