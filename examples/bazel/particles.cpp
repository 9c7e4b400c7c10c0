#include <algorithm>
#include <dotcompute/kernel.h>

struct Particle {
  float height;
  float speed;
};

[[dc::kernel]]
void fall(float gravity, float seconds, dc::span<Particle> particles) {
  int i = dc::thread_id().x;
  if (i >= particles.size())
    return;
  Particle &particle = particles[i];
  particle.speed += gravity * seconds;
  particle.height = std::max(particle.height - particle.speed * seconds, 0.0F);
}
