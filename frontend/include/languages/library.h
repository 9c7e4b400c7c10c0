// The scalar functions that OpenCL C and CUDA C share, and that are no op of the dialect. The text
// is valid in both. dcc calls `__dcc_NAME` in place of a built-in `NAME` of the same parameters.
#pragma once
#pragma clang system_header

// clang-format off

#ifdef __cplusplus
#define __DCC_FUNCTION inline
#else
#define __DCC_FUNCTION static __attribute__((overloadable))
#endif

#define __DCC_PI 3.14159265358979323846

// `real` is the type, and `word` the integer of its size.
#define __DCC_REAL_LIBRARY(real, word)                                                             \
  __DCC_FUNCTION real __dcc_sinpi(real x) {                                                        \
    real turn = fabs(x) * (real)0.5, part = 2 * (turn - floor(turn));                              \
    real sign = copysign((real)1, x), half_turn = part >= 1 ? part - 1 : part;                     \
    real value = sin((real)__DCC_PI * fmin(half_turn, 1 - half_turn));                             \
    value = fabs(x) < (real)0.25 ? sin((real)__DCC_PI * fabs(x)) : value;                          \
    return part != part ? part : part > 1 ? -sign * value : sign * value;                          \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_cospi(real x) {                                                        \
    real turn = fabs(x) * (real)0.5, part = 2 * (turn - floor(turn));                              \
    part = part > 1 ? 2 - part : part;                                                             \
    return part < (real)0.25 ? cos((real)__DCC_PI * part)                                          \
                             : sin((real)__DCC_PI * ((real)0.5 - part));                           \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_nextafter(real x, real y) {                                            \
    word bits, aim;                                                                                \
    __builtin_memcpy(&bits, &x, sizeof x);                                                         \
    __builtin_memcpy(&aim, &y, sizeof y);                                                          \
    word top = (word)1 << (8 * sizeof x - 1), size = bits & ~top, other = aim & ~top;              \
    if (x != x || y != y)                                                                          \
      return x + y;                                                                                \
    if (bits == aim || (size | other) == 0)                                                        \
      return y;                                                                                    \
    bits = size == 0 ? (aim & top) | 1 : size > other || ((bits ^ aim) & top) ? bits - 1 : bits + 1; \
    __builtin_memcpy(&x, &bits, sizeof x);                                                         \
    return x;                                                                                      \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_logb(real x) {                                                         \
    int exponent;                                                                                  \
    frexp(x, &exponent);                                                                           \
    return x == 0 ? (real)-__builtin_inff() : __builtin_isfinite(x) ? (real)(exponent - 1) : x * x; \
  }                                                                                                \
  __DCC_FUNCTION int __dcc_ilogb(real x) {                                                         \
    return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN                                               \
           : __builtin_isinf(x) ? __INT_MAX__ : (int)__dcc_logb(x);                                \
  }                                                                                                \
  /* Long division, in which each subtraction is exact, finds seven bits of the quotient. */       \
  __DCC_FUNCTION real __dcc_remquo(real x, real y, int *quotient) {                                \
    real divisor = fabs(y), rest = fmod(fabs(x), 128 * divisor);                                   \
    int count = 0;                                                                                 \
    for (int bit = 64; bit != 0; bit /= 2)                                                         \
      if (rest >= bit * divisor) {                                                                 \
        rest -= bit * divisor;                                                                     \
        count += bit;                                                                              \
      }                                                                                            \
    if (rest > divisor - rest || (rest == divisor - rest && count % 2 != 0)) {                     \
      rest -= divisor;                                                                             \
      count = (count + 1) % 128;                                                                   \
    }                                                                                              \
    *quotient = (x < 0) != (y < 0) ? -count : count;                                               \
    return __builtin_signbit(x) ? -rest : rest;                                                    \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_remainder(real x, real y) {                                            \
    int quotient;                                                                                  \
    return __dcc_remquo(x, y, &quotient);                                                          \
  }                                                                                                \
  /* The tail of Stirling's series for the logarithm of gamma, at 12 or more. */                   \
  __DCC_FUNCTION real __dcc_stirling(real x) {                                                     \
    real r = 1 / x, s = r * r;                                                                     \
    real late = (real)(1.0 / 1188) + s * ((real)(-691.0 / 360360) + s * (real)(1.0 / 156));        \
    return r * ((real)(1.0 / 12) + s * ((real)(-1.0 / 360) + s * ((real)(1.0 / 1260) +             \
                s * ((real)(-1.0 / 1680) + s * late))));                                           \
  }                                                                                                \
  /* Gamma of a positive number is `*root` times the result. Neither overflows before it does. */  \
  __DCC_FUNCTION real __dcc_gamma_parts(real x, real *root) {                                      \
    real steps = fmax(ceil(12 - x), (real)0), z = x + steps, product = 1;                          \
    for (real step = 0; step < steps; ++step)                                                      \
      product *= x + step;                                                                         \
    real lost = x - (z - steps);                                                                   \
    *root = pow(z, z * (real)0.5 - (real)0.25);                                                    \
    return *root * exp(-z) * exp(__dcc_stirling(z) + lost * log(z)) *                              \
           (real)2.50662827463100050242 / product;                                                 \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_tgamma(real x) {                                                       \
    real limit = sizeof x == 4 ? 45 : 190, size = fabs(x), root;                                   \
    real rest = __dcc_gamma_parts(fmin(size, limit), &root);                                       \
    if (size < (real)1e-18 || x != x)                                                              \
      return 1 / x;                                                                                \
    if (x > 0)                                                                                     \
      return root * rest;                                                                          \
    return x == floor(x) ? (real)__builtin_nanf("")                                                \
                         : (real)__DCC_PI / (__dcc_sinpi(x) * size * rest) / root;                 \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_lgamma(real x) {                                                       \
    real size = fabs(x), root, value;                                                              \
    if (size < (real)1e-18)                                                                        \
      return -log(size);                                                                           \
    if (!__builtin_isfinite(x))                                                                    \
      return size;                                                                                 \
    if (size < 12) {                                                                               \
      real rest = __dcc_gamma_parts(size, &root);                                                  \
      value = size == 1 || size == 2 ? 0 : log(root * rest);                                       \
    } else {                                                                                       \
      value = (size - (real)0.5) * (log(size) - 1) + (real)0.41893853320467274178 +                \
              __dcc_stirling(size);                                                                \
    }                                                                                              \
    if (x > 0)                                                                                     \
      return value;                                                                                \
    return x == floor(x) ? (real)__builtin_inff()                                                  \
                         : log((real)__DCC_PI / fabs(__dcc_sinpi(x) * size)) - value;              \
  }

__DCC_REAL_LIBRARY(float, unsigned)
__DCC_REAL_LIBRARY(double, unsigned long)
#undef __DCC_REAL_LIBRARY

__DCC_FUNCTION unsigned long __dcc_mul_hi(unsigned long x, unsigned long y) {
  unsigned long x0 = (unsigned)x, x1 = x >> 32, y0 = (unsigned)y, y1 = y >> 32;
  unsigned long first = x1 * y0 + (x0 * y0 >> 32), second = x0 * y1 + (unsigned)first;
  return x1 * y1 + (first >> 32) + (second >> 32);
}
__DCC_FUNCTION long __dcc_mul_hi(long x, long y) {
  return __dcc_mul_hi((unsigned long)x, (unsigned long)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}
