#include "escape.h"

#include <dotcompute/kernel.h>

[[dc::kernel]]
void mandelbrot(dc::span<Escape> pixels, int width, int height, int limit) {
  int x = dc::thread_id().x, y = dc::thread_id().y;
  if (x < width && y < height)
    pixels[y * width + x] = escape(x, y, width, height, limit);
}
