// usage: edges IMAGE.ppm EDGES.pgm [BACKEND]
//
// Finds the edges in an image. It goes to the device once, and only the result comes back.

#include "stages.h"

#include <fstream>
#include <iostream>

static std::vector<dc_uint8x3> readImage(const char *path, Size &size) {
  constexpr int kLongestSide = 1 << 14;
  std::ifstream file(path, std::ios::binary);
  std::string format;
  int white = 0;
  (file >> format >> size.width >> size.height >> white).get();
  if (!file || format != "P6" || white != 255 || std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > kLongestSide)
    throw std::runtime_error("the image must be a binary PPM of 8 bits, with no comments");
  std::vector<dc_uint8x3> pixels(size.width * size.height);
  if (!file.read(reinterpret_cast<char *>(pixels.data()), pixels.size() * sizeof pixels[0]))
    throw std::runtime_error("the image is cut short");
  return pixels;
}

int main(int argc, char **argv) try {
  if (argc < 3 || argc > 4)
    throw std::runtime_error("usage: edges IMAGE.ppm EDGES.pgm [BACKEND]");
  Size size = {};
  std::vector<dc_uint8x3> pixels = readImage(argv[1], size);

  dc::device device = argc == 4 ? dc::device(argv[3]) : dc::device();
  dc::buffer<dc_uint8x3> colour(device, pixels);
  dc::buffer<uint8_t> gray(device, pixels.size()), smooth(device, pixels.size());

  // Each of these returns at once. They run in order, on the device's stream.
  dc::event start = device.record();
  dc::launch::to_gray(device, {pixels.size()}, colour, gray);
  dc::launch::blur(device, {size.width, size.height}, size, gray, smooth);
  dc::launch::gradient(device, {size.width, size.height}, size, smooth, gray);
  dc::launch::threshold(device, {pixels.size()}, 96, gray);
  dc::event end = device.record();
  std::vector<uint8_t> edges = gray.read();

  std::ofstream file(argv[2], std::ios::binary);
  file << "P5\n" << size.width << " " << size.height << "\n255\n";
  if (!file.write(reinterpret_cast<char *>(edges.data()), edges.size()).flush())
    throw std::runtime_error("cannot write the edges");
  std::cout << "4 stages on " << device.backend() << ": " << end.milliseconds_since(start)
            << " ms\n";
} catch (const std::exception &error) {
  std::cerr << "edges: " << error.what() << "\n";
  return 1;
}
