// The stages of an edge detector.

#include <dotcompute/kernel.h>

using byte = unsigned char;

struct Size {
  int width, height;
};

/// The pixel `dx` and `dy` from this thread's, or the nearest one inside the image.
static int nearby(dc::span<const byte> image, Size size, int dx, int dy) {
  int x = dc::clamp(dc::thread_id().x + dx, 0, size.width - 1);
  int y = dc::clamp(dc::thread_id().y + dy, 0, size.height - 1);
  return image[y * size.width + x];
}

static void store(dc::span<byte> image, Size size, int value) {
  auto [x, y, z] = dc::thread_id();
  if (x < size.width && y < size.height)
    image[y * size.width + x] = static_cast<byte>(value);
}

[[dc::kernel]]
void to_gray(dc::span<const dc::vec<byte, 3>> colour, dc::span<byte> gray) {
  int i = dc::thread_id().x;
  if (i < gray.size())
    gray[i] = static_cast<byte>((77 * colour[i].x + 150 * colour[i].y + 29 * colour[i].z) / 256);
}

[[dc::kernel]]
void blur(Size size, dc::span<const byte> sharp, dc::span<byte> smooth) {
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      sum += (2 - dc::abs(dx)) * (2 - dc::abs(dy)) * nearby(sharp, size, dx, dy);
  store(smooth, size, sum / 16);
}

/// Sobel's operator.
[[dc::kernel]]
void gradient(Size size, dc::span<const byte> image, dc::span<byte> strength) {
  int across = 0, down = 0;
  for (int side = -1; side <= 1; ++side) {
    int weight = 2 - dc::abs(side);
    across += weight * (nearby(image, size, 1, side) - nearby(image, size, -1, side));
    down += weight * (nearby(image, size, side, 1) - nearby(image, size, side, -1));
  }
  store(strength, size, dc::min(dc::abs(across) + dc::abs(down), 255));
}

[[dc::kernel]]
void threshold(int least, dc::span<byte> image) {
  int i = dc::thread_id().x;
  if (i < image.size())
    image[i] = image[i] >= least ? 255 : 0;
}
