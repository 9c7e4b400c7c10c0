#include <dotcompute/kernel.h>

static int walk(int seed) {
  int total = 0;
  for (int a = 0; a < 9; ++a) {
    if ((seed + a) % 4 == 0)
      continue;
    int b = 0;
    do {
      if (seed % 7 == b)
        break;
      switch ((seed + a * b) % 5) {
      case 0:
        total += 1;
        [[fallthrough]];
      case 1:
        total += 10;
        break;
      case 2:
        continue;
      case 3:
        if (total > 400)
          return -total;
        break;
      default:
        total += 100;
      }
      total += a;
    } while (++b < 4);
    if (total % 11 == 3)
      break;
  }
  return total;
}

[[dc::kernel]]
void control(dc::span<const int> seeds, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i < out.size())
    out[i] = walk(seeds[i]);
}
