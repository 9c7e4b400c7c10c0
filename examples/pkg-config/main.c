/* Evaluates 2x^2 - 3x + 1 at four points, from C. */

#include "horner.h"

#include <stdio.h>

int main(void) {
  const double coefficients[] = {2, -3, 1};
  double x[] = {0, 1, 2, 3};
  /* A null device is the best one present. */
  if (dc_launch_horner(NULL, dc_grid_1d(4), coefficients, 3, x, 4) != DC_OK) {
    fprintf(stderr, "horner: %s\n", dc_last_error());
    return 1;
  }
  printf("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
  return 0;
}
