// The computation for one pixel, which the kernel and the scalar loop share.
#pragma once

struct Escape {
  int steps;       // `limit` for a point that stays
  float magnitude; // |z| squared when it left, from which the colours are smoothed
};

/// Iterates z = z^2 + c for pixel (x, y) of a picture of the whole set.
inline Escape escape(int x, int y, int width, int height, int limit) {
  float pitch = 3.6f / width;
  float cr = (x - 0.5f * (width - 1)) * pitch - 0.7f, ci = (y - 0.5f * (height - 1)) * pitch;
  float re = 0, im = 0;
  int steps = 0;
  for (; steps < limit && re * re + im * im <= 256; ++steps) {
    float next = re * re - im * im + cr;
    im = 2 * re * im + ci;
    re = next;
  }
  return {steps, re * re + im * im};
}
