// The kernels of fusion.py.
#include <dotcompute/kernel.h>

[[dc::kernel]] void scale(dc::span<const float> x, dc::span<float> scaled, int n) {
  if (int i = dc::thread_id().x; i < n)
    scaled[i] = 3 * x[i];
}

[[dc::kernel]] void shift(dc::span<const float> scaled, dc::span<float> shifted, int n) {
  if (int i = dc::thread_id().x; i < n)
    shifted[i] = scaled[i] - 1;
}

[[dc::kernel]] void rectify(dc::span<const float> shifted, dc::span<float> y, int n) {
  if (int i = dc::thread_id().x; i < n)
    y[i] = dc::max(shifted[i], 0.0F);
}

[[dc::fuse(scale, shift, rectify), dc::temporary("scaled", "shifted")]] void fused();
