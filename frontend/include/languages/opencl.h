// Comes before each file of OpenCL C. It has the built-in functions that work on one lane and are
// no op of the dialect; dcc applies them to vectors, and computes `half` in `float`.
#pragma once
#pragma clang system_header

#include "library.h"

// clang-format off

// `bits` is the unsigned type of the same size.
#define __DCC_INTEGER(type, bits, lowest, highest)                                                 \
  __DCC_FUNCTION bits __dcc_abs(type x) { return x < 0 ? -(bits)x : (bits)x; }                     \
  __DCC_FUNCTION bits __dcc_abs_diff(type x, type y) { return (bits)max(x, y) - (bits)min(x, y); } \
  __DCC_FUNCTION type __dcc_hadd(type x, type y) { return (x & y) + ((x ^ y) >> 1); }              \
  __DCC_FUNCTION type __dcc_rhadd(type x, type y) { return (x | y) - ((x ^ y) >> 1); }             \
  __DCC_FUNCTION type __dcc_clamp(type x, type low, type high) { return min(max(x, low), high); }  \
  __DCC_FUNCTION type __dcc_mad_hi(type x, type y, type z) {                                       \
    return (bits)__dcc_mul_hi(x, y) + (bits)z;                                                     \
  }                                                                                                \
  __DCC_FUNCTION type __dcc_add_sat(type x, type y) {                                              \
    type sum = (bits)x + (bits)y;                                                                  \
    return y < 0 ? (sum > x ? lowest : sum) : (sum < x ? highest : sum);                           \
  }                                                                                                \
  __DCC_FUNCTION type __dcc_sub_sat(type x, type y) {                                              \
    type difference = (bits)x - (bits)y;                                                           \
    return y < 0 ? (difference < x ? highest : difference)                                         \
                 : (difference > x ? lowest : difference);                                         \
  }

// `wide` has twice the size, and the same sign.
#define __DCC_NARROW_INTEGER(type, bits, wide, lowest, highest)                                    \
  __DCC_FUNCTION type __dcc_mul_hi(type x, type y) { return (wide)x * y >> 8 * sizeof x; }         \
  __DCC_FUNCTION type __dcc_mad_sat(type x, type y, type z) {                                      \
    return min(max((wide)((wide)x * y + z), (wide)lowest), (wide)highest);                         \
  }                                                                                                \
  __DCC_FUNCTION wide __dcc_upsample(type high, bits low) { return (wide)high << 8 * sizeof low | low; } \
  __DCC_INTEGER(type, bits, lowest, highest)

__DCC_NARROW_INTEGER(char, uchar, short, CHAR_MIN, CHAR_MAX)
__DCC_NARROW_INTEGER(uchar, uchar, ushort, 0, UCHAR_MAX)
__DCC_NARROW_INTEGER(short, ushort, int, SHRT_MIN, SHRT_MAX)
__DCC_NARROW_INTEGER(ushort, ushort, uint, 0, USHRT_MAX)
__DCC_NARROW_INTEGER(int, uint, long, INT_MIN, INT_MAX)
__DCC_NARROW_INTEGER(uint, uint, ulong, 0, UINT_MAX)
__DCC_INTEGER(long, ulong, LONG_MIN, LONG_MAX)
__DCC_INTEGER(ulong, ulong, 0, ULONG_MAX)

__DCC_FUNCTION ulong __dcc_mad_sat(ulong x, ulong y, ulong z) {
  return __dcc_mul_hi(x, y) != 0 ? ULONG_MAX : __dcc_add_sat(x * y, z);
}
__DCC_FUNCTION long __dcc_mad_sat(long x, long y, long z) {
  ulong low = (ulong)x * (ulong)y + (ulong)z;
  long high = __dcc_mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}

// For operands of more than 24 bits, the result is the implementation's to choose.
__DCC_FUNCTION uint __dcc_mul24(uint x, uint y) { return x * y; }
__DCC_FUNCTION int __dcc_mul24(int x, int y) { return (uint)x * (uint)y; }
__DCC_FUNCTION uint __dcc_mad24(uint x, uint y, uint z) { return x * y + z; }
__DCC_FUNCTION int __dcc_mad24(int x, int y, int z) { return (uint)x * (uint)y + (uint)z; }

__DCC_FUNCTION float __dcc_nan(ushort code) { return NAN; }
__DCC_FUNCTION float __dcc_nan(uint code) { return as_float(code | 0x7fc00000U); }
__DCC_FUNCTION double __dcc_nan(ulong code) { return as_double(code | 0x7ff8000000000000UL); }

// `below_one` is the greatest value under 1.
#define __DCC_REAL(real, below_one)                                                                \
  __DCC_FUNCTION real __dcc_acospi(real x) { return acos(x) / (real)__DCC_PI; }                    \
  __DCC_FUNCTION real __dcc_asinpi(real x) { return asin(x) / (real)__DCC_PI; }                    \
  __DCC_FUNCTION real __dcc_atanpi(real x) { return atan(x) / (real)__DCC_PI; }                    \
  __DCC_FUNCTION real __dcc_atan2pi(real y, real x) { return atan2(y, x) / (real)__DCC_PI; }       \
  __DCC_FUNCTION real __dcc_tanpi(real x) { return __dcc_sinpi(x) / __dcc_cospi(x); }              \
  __DCC_FUNCTION real __dcc_degrees(real x) { return x * (real)(180 / __DCC_PI); }                 \
  __DCC_FUNCTION real __dcc_radians(real x) { return x * (real)(__DCC_PI / 180); }                 \
  __DCC_FUNCTION real __dcc_divide(real x, real y) { return x / y; }                               \
  __DCC_FUNCTION real __dcc_recip(real x) { return 1 / x; }                                        \
  __DCC_FUNCTION real __dcc_mad(real x, real y, real z) { return x * y + z; }                      \
  __DCC_FUNCTION real __dcc_mix(real x, real y, real share) { return x + (y - x) * share; }        \
  __DCC_FUNCTION real __dcc_step(real edge, real x) { return x < edge ? (real)0 : (real)1; }       \
  __DCC_FUNCTION real __dcc_clamp(real x, real low, real high) { return min(max(x, low), high); }  \
  __DCC_FUNCTION int __dcc_isequal(real x, real y) { return x == y; }                              \
  __DCC_FUNCTION int __dcc_isnotequal(real x, real y) { return x != y; }                           \
  __DCC_FUNCTION int __dcc_isordered(real x, real y) { return (x == x) & (y == y); }               \
  __DCC_FUNCTION real __dcc_sign(real x) { return x != x ? 0 : x == 0 ? x : copysign((real)1, x); } \
  __DCC_FUNCTION real __dcc_smoothstep(real low, real high, real x) {                              \
    real share = __dcc_clamp((x - low) / (high - low), (real)0, (real)1);                          \
    return share * share * (3 - 2 * share);                                                        \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_maxmag(real x, real y) {                                               \
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : max(x, y);                              \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_minmag(real x, real y) {                                               \
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : min(x, y);                              \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_sincos(real x, real *cosine) {                                         \
    *cosine = cos(x);                                                                              \
    return sin(x);                                                                                 \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_fract(real x, real *whole) {                                           \
    *whole = floor(x);                                                                             \
    if (x != x || x == 0)                                                                          \
      return x;                                                                                    \
    return __builtin_isinf(x) ? copysign((real)0, x) : min(x - *whole, below_one);                 \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_lgamma_r(real x, int *sign) {                                          \
    *sign = x > 0 ? 1 : x == floor(x) ? 0 : __dcc_sinpi(x) < 0 ? -1 : 1;                           \
    return __dcc_lgamma(x);                                                                        \
  }                                                                                                \
  __DCC_FUNCTION real __dcc_powr(real x, real y) {                                                 \
    bool isEdge = (y == 0 && (x == 0 || __builtin_isinf(x))) || (x == 1 && __builtin_isinf(y));    \
    return x < 0 || x != x || y != y || isEdge ? (real)NAN : pow(fabs(x), y);                      \
  }                                                                                                \
  /* A float cannot hold a large exponent, so that goes in two parts. */                           \
  __DCC_FUNCTION real __dcc_pown(real x, int n) {                                                  \
    int low = n % 1024;                                                                            \
    if (sizeof x == 8 || (n > -0x1000000 && n < 0x1000000))                                        \
      return pow(x, (real)n);                                                                      \
    return pow(x, (real)low) * pow(x, (real)(n - low));                                            \
  }                                                                                                \
  /* 1 / n is rounded, and the error of that is put right. */                                      \
  __DCC_FUNCTION real __dcc_rootn(real x, int n) {                                                 \
    real inverse = 1 / (real)n, root = pow(fabs(x), inverse);                                      \
    if (x != 0 && __builtin_isfinite(x) && __builtin_isfinite(root))                               \
      root += root * (fma(-inverse, (real)n, (real)1) * inverse * log(fabs(x)));                   \
    return n == 0 || (x < 0 && n % 2 == 0) ? (real)NAN : n % 2 != 0 ? copysign(root, x) : root;    \
  }

__DCC_REAL(float, 0x1.fffffep-1f)
__DCC_REAL(double, 0x1.fffffffffffffp-1)

#undef __DCC_FUNCTION
#undef __DCC_INTEGER
#undef __DCC_NARROW_INTEGER
#undef __DCC_PI
#undef __DCC_REAL
