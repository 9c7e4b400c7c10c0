// The source of v1.dcm, which is never made again:
//   dcc v1.cpp --backends=cpu,cuda,opencl,vulkan --cpu=x86-64-v2 -o v1.dcm
#include <dotcompute/kernel.h>

struct Body {
  short id;
  dc::vec<float, 3> place;
};

[[dc::kernel]] void saxpy(float a, dc::span<const float> x, dc::span<float> y) {
  int i = dc::thread_id().x;
  if (i < y.size())
    y[i] += a * x[i];
}

[[dc::kernel]] void move(Body by, dc::span<Body> bodies) {
  int i = dc::thread_id().x;
  if (i < bodies.size())
    bodies[i] = {static_cast<short>(by.id + i), by.place * static_cast<float>(i)};
}

[[dc::kernel, dc::block_size(64)]] void total(dc::span<int> sum) {
  auto room = dc::dynamic_shared<int>();
  int t = dc::thread_idx().x;
  room[t] = dc::warp_sum(dc::thread_id().x);
  dc::barrier();
  if (t == 0)
    dc::atomic_add(sum[0], room[0] + room[32]);
}

[[dc::kernel]] void insist(dc::span<int> x) {
  if (x[0] == 0)
    __builtin_trap();
}

[[dc::ring_kernel, dc::ring_mode(dc::mode::event_driven)]] float scale(float m, float gain) {
  return gain * m;
}
