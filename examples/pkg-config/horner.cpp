#include <dotcompute/kernel.h>

/// Replaces each x with the polynomial's value there. The highest power comes first.
[[dc::kernel]]
void horner(dc::span<const double> coefficients, dc::span<double> x) {
  int i = dc::thread_id().x;
  if (i >= x.size())
    return;
  double sum = 0;
  for (double coefficient : coefficients)
    sum = sum * x[i] + coefficient;
  x[i] = sum;
}
