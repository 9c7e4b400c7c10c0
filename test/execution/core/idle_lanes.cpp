#include <dotcompute/kernel.h>

// Lanes that do not take a branch must not divide, load or store.
[[dc::kernel]]
void idle_lanes(dc::span<const int> a, dc::span<const int> b, dc::span<const int> table, int far,
                dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  int r = 0;
  if (b[i] != 0 && b[i] != -1)
    r = a[i] / b[i] + a[i] % b[i];
  if (a[i] >= 0 && a[i] < table.size() && table[a[i]] > 0)
    r += table[a[i]];
  if (b[i] > 1000)
    out[far] = table[far] / (far - 2000000000);
  out[i] = r;
}
