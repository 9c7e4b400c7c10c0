#include <dotcompute/kernel.h>

// `function` is an index into FUNCTIONS in cases.py.
template <class T>
static T evaluate(int function, T x, T y, T z) {
  // clang-format off
  switch (function) {
  case 0: return dc::sin(x);
  case 1: return dc::cos(x);
  case 2: return dc::tan(x);
  case 3: return dc::asin(x);
  case 4: return dc::acos(x);
  case 5: return dc::atan(x);
  case 6: return dc::atan2(x, y);
  case 7: return dc::tanh(x);
  case 8: return dc::exp(x);
  case 9: return dc::exp2(x);
  case 10: return dc::log(x);
  case 11: return dc::log2(x);
  case 12: return dc::log10(x);
  case 13: return dc::pow(x, y);
  case 14: return dc::pow(x, T(0.5));
  case 15: return dc::pow(x, T(-2));
  case 16: return dc::sqrt(x);
  case 17: return dc::rsqrt(x);
  case 18: return dc::erf(x);
  case 19: return dc::floor(x);
  case 20: return dc::ceil(x);
  case 21: return dc::round(x);
  case 22: return dc::trunc(x);
  case 23: return dc::fmod(x, y);
  case 24: return dc::fma(x, y, z);
  case 25: return dc::abs(x);
  case 26: return dc::min(x, y);
  case 27: return dc::max(x, y);
  case 28: return dc::sinh(x);
  case 29: return dc::cosh(x);
  case 30: return dc::asinh(x);
  case 31: return dc::acosh(x);
  case 32: return dc::atanh(x);
  case 33: return dc::expm1(x);
  case 34: return dc::log1p(x);
  case 35: return dc::cbrt(x);
  case 36: return dc::erfc(x);
  case 37: return dc::rint(x);
  case 38: return dc::hypot(x, y);
  case 39: return dc::copysign(x, y);
  default: return x / y;
  }
  // clang-format on
}

[[dc::kernel]]
void floats(int function, dc::span<const float> x, dc::span<const float> y, dc::span<const float> z,
            dc::span<float> out) {
  int i = dc::thread_id().x;
  if (i < out.size())
    out[i] = evaluate(function, x[i], y[i], z[i]);
}

[[dc::kernel]]
void doubles(int function, dc::span<const double> x, dc::span<const double> y,
             dc::span<const double> z, dc::span<double> out) {
  int i = dc::thread_id().x;
  if (i < out.size())
    out[i] = evaluate(function, x[i], y[i], z[i]);
}
