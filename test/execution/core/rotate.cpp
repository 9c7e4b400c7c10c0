#include <dotcompute/kernel.h>

// Values that trade places on a loop's back edge, spans among them; and a counter read after its loop.
[[dc::kernel]]
void rotate(dc::span<const int> p, dc::span<const int> q, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  int a = 1, b = 2, c = 3, k = 2;
  for (; k < i; k += 7) {
    int first = a;
    a = b, b = c, c = first;
    auto held = p;
    p = q, q = held;
  }
  out[i] = 100 * a + 10 * b + c + p[0] + 10000 * k;
}
