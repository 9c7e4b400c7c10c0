#include <cassert>
#include <dotcompute/kernel.h>

[[dc::kernel]] void saxpy(float a, dc::span<const float> x, dc::span<float> y) {
  if (int i = dc::thread_id().x; i < y.size())
    y[i] = a * x[i] + y[i];
}

[[dc::kernel]] void scalars(bool on, signed char small, unsigned wide, long huge,
                            unsigned long most, double real, dc::span<double> out) {
  double all[] = {double(on), double(small), double(wide), double(huge), double(most), real};
  if (int i = dc::thread_id().x; i < out.size())
    out[i] = all[i];
}

namespace geo {
struct Body {
  dc::vec<float, 2> place;
  bool alive;
  double mass;
};

[[dc::kernel]] void push(Body by, dc::half gain, dc::span<Body> bodies,
                         dc::span<dc::vec<int, 2>> tags) {
  if (int i = dc::thread_id().x; i < bodies.size() && i < tags.size()) {
    bodies[i] = {bodies[i].place + by.place, by.alive, by.mass * double(gain)};
    tags[i] = {i, -i};
  }
}
} // namespace geo

[[dc::kernel]] void label(int threads, dc::span<int> cells) {
  auto [x, y, z] = dc::thread_id();
  if (int i = y * threads + x; x < threads && i < cells.size())
    cells[i] = 100 * dc::block_dim().x + 10 * y + x;
}

[[dc::kernel]] void insist(dc::span<int> x) { assert(x.empty()); }

#ifdef FILL
[[dc::kernel]] void fill(dc::span<int> x) {
  if (int i = dc::thread_id().x; i < x.size())
    x[i] = FILL;
}
#endif
