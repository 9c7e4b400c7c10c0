// The same picture from a plain loop, built by the host's compiler.

#include "examples/mandelbrot/escape.h"

extern "C" void mandelbrot(Escape *pixels, int width, int height, int limit) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      pixels[y * width + x] = escape(x, y, width, height, limit);
}
