#include <dotcompute/kernel.h>

#include <cstdint>

[[dc::kernel]]
void pixels(dc::span<dc::vec<uint8_t, 4>> image, dc::vec<float, 4> gain) {
  int i = dc::thread_id().x;
  if (i >= image.size() || i % 3 == 0)
    return;
  dc::vec<float, 4> colour = dc::convert<float>(image[i]) * gain - 20.0f;
  colour.w = image[i].w;
  image[i] = dc::saturate_cast<uint8_t>(colour);
}
