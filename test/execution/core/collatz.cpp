#include <dotcompute/kernel.h>

#include <cstdint>

[[dc::kernel]]
void collatz(dc::span<const uint64_t> start, dc::span<int> steps) {
  int i = dc::thread_id().x;
  if (i >= steps.size())
    return;
  int count = 0; // the same in every lane inside the loop, different after it
  for (uint64_t n = start[i]; n != 1; ++count)
    n = n % 2 ? 3 * n + 1 : n / 2;
  steps[i] = count;
}
