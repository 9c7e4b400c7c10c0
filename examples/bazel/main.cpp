// Drops three particles for two seconds, on the best device present.

#include "particles.h"

#include <cstdio>

int main() try {
  dc::device device;
  std::vector<Particle> particles = {{5, 0}, {50, 0}, {500, 0}};
  for (int step = 0; step < 4; ++step)
    dc::launch::fall(device, {particles.size()}, 10.0F, 0.5F, particles);
  for (const Particle &particle : particles)
    std::printf("height %g\n", particle.height);
  std::printf("%s\n", device.reason().c_str());
} catch (const std::exception &error) {
  std::fprintf(stderr, "fall: %s\n", error.what());
  return 1;
}
