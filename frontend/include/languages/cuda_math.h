// The math functions and intrinsics of CUDA C that the C library lacks.
#pragma once
#pragma clang system_header

#include "library.h"

// clang-format off

#define __DCC_MIN_MAX(result, first, second)                                                       \
  constexpr result min(first x, second y) { return dc::detail::minimum<result>(x, y); }            \
  constexpr result max(first x, second y) { return dc::detail::maximum<result>(x, y); }
#define __DCC_MIN_MAX_PAIR(lesser, greater)                                                        \
  __DCC_MIN_MAX(lesser, lesser, lesser) __DCC_MIN_MAX(greater, greater, greater)                   \
  __DCC_MIN_MAX(greater, lesser, greater) __DCC_MIN_MAX(greater, greater, lesser)
__DCC_MIN_MAX_PAIR(int, unsigned)
__DCC_MIN_MAX_PAIR(long, unsigned long)
__DCC_MIN_MAX_PAIR(long long, unsigned long long)
__DCC_MIN_MAX_PAIR(float, double)
#undef __DCC_MIN_MAX
#undef __DCC_MIN_MAX_PAIR

// A template loses to a program's own function, and to one of a newer C library.
#define __DCC_DEFINE(result, name, parameters, ...)                                                \
  template <int = 0> result name parameters { return __VA_ARGS__; }

__DCC_DEFINE(unsigned, umin, (unsigned x, unsigned y), min(x, y))
__DCC_DEFINE(unsigned, umax, (unsigned x, unsigned y), max(x, y))
__DCC_DEFINE(long long, llmin, (long long x, long long y), min(x, y))
__DCC_DEFINE(long long, llmax, (long long x, long long y), max(x, y))
__DCC_DEFINE(unsigned long long, ullmin, (unsigned long long x, unsigned long long y), min(x, y))
__DCC_DEFINE(unsigned long long, ullmax, (unsigned long long x, unsigned long long y), max(x, y))

// Integers.

__DCC_DEFINE(int, __mul24, (int x, int y), unsigned(x << 8 >> 8) * unsigned(y << 8 >> 8))
__DCC_DEFINE(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
__DCC_DEFINE(int, __mulhi, (int x, int y), long(x) * y >> 32)
__DCC_DEFINE(unsigned, __umulhi, (unsigned x, unsigned y), (unsigned long)x * y >> 32)
__DCC_DEFINE(long long, __mul64hi, (long x, long y), __dcc_mul_hi(x, y))
__DCC_DEFINE(unsigned long long, __umul64hi, (unsigned long x, unsigned long y), __dcc_mul_hi(x, y))
__DCC_DEFINE(int, __popc, (unsigned x), dc::popcount(x))
__DCC_DEFINE(int, __popcll, (unsigned long long x), dc::popcount(x))
__DCC_DEFINE(int, __clz, (int x), dc::clz(x))
__DCC_DEFINE(int, __clzll, (long long x), dc::clz(x))
__DCC_DEFINE(int, __ffs, (int x), __builtin_ffs(x))
__DCC_DEFINE(int, __ffsll, (long long x), __builtin_ffsll(x))
__DCC_DEFINE(unsigned, __brev, (unsigned x), __builtin_bitreverse32(x))
__DCC_DEFINE(unsigned long long, __brevll, (unsigned long long x), __builtin_bitreverse64(x))
__DCC_DEFINE(unsigned, __sad, (int x, int y, unsigned z), unsigned(max(x, y)) - unsigned(min(x, y)) + z)
__DCC_DEFINE(unsigned, __usad, (unsigned x, unsigned y, unsigned z), max(x, y) - min(x, y) + z)
__DCC_DEFINE(int, __hadd, (int x, int y), (x & y) + ((x ^ y) >> 1))
__DCC_DEFINE(int, __rhadd, (int x, int y), (x | y) - ((x ^ y) >> 1))
__DCC_DEFINE(unsigned, __uhadd, (unsigned x, unsigned y), (x & y) + ((x ^ y) >> 1))
__DCC_DEFINE(unsigned, __urhadd, (unsigned x, unsigned y), (x | y) - ((x ^ y) >> 1))

inline unsigned long __dcc_join(unsigned low, unsigned high) { return (unsigned long)high << 32 | low; }
__DCC_DEFINE(unsigned, __funnelshift_l, (unsigned x, unsigned y, unsigned by), __dcc_join(x, y) << by % 32 >> 32)
__DCC_DEFINE(unsigned, __funnelshift_lc, (unsigned x, unsigned y, unsigned by), __dcc_join(x, y) << min(by, 32U) >> 32)
__DCC_DEFINE(unsigned, __funnelshift_r, (unsigned x, unsigned y, unsigned by), __dcc_join(x, y) >> by % 32)
__DCC_DEFINE(unsigned, __funnelshift_rc, (unsigned x, unsigned y, unsigned by), __dcc_join(x, y) >> min(by, 32U))

template <int = 0> unsigned __byte_perm(unsigned x, unsigned y, unsigned choice) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= (__dcc_join(x, y) >> 8 * (choice >> 4 * byte & 7) & 0xff) << 8 * byte;
  return result;
}
template <class _Byte> unsigned __dcc_dot4(unsigned x, unsigned y, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += _Byte(x >> shift) * _Byte(y >> shift);
  return sum;
}
__DCC_DEFINE(int, __dp4a, (int x, int y, int sum), __dcc_dot4<signed char>(x, y, sum))
__DCC_DEFINE(unsigned, __dp4a, (unsigned x, unsigned y, unsigned sum), __dcc_dot4<unsigned char>(x, y, sum))

// Conversions. Those to an integer saturate.

#define __DCC_BITS(name, from, to) __DCC_DEFINE(to, name, (from x), __builtin_bit_cast(to, x))
__DCC_BITS(__float_as_int, float, int) __DCC_BITS(__int_as_float, int, float)
__DCC_BITS(__float_as_uint, float, unsigned) __DCC_BITS(__uint_as_float, unsigned, float)
__DCC_BITS(__double_as_longlong, double, long long) __DCC_BITS(__longlong_as_double, long long, double)
#undef __DCC_BITS
__DCC_DEFINE(int, __double2loint, (double x), __double_as_longlong(x))
__DCC_DEFINE(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
__DCC_DEFINE(double, __hiloint2double, (int high, int low), __longlong_as_double(__dcc_join(low, high)))

#define __DCC_CONVERT(real, name, integer)                                                         \
  __DCC_DEFINE(integer, __##real##2##name##_rn, (real x), dc::saturate_cast<integer>(rint(x)))     \
  __DCC_DEFINE(integer, __##real##2##name##_rz, (real x), dc::saturate_cast<integer>(x))           \
  __DCC_DEFINE(integer, __##real##2##name##_ru, (real x), dc::saturate_cast<integer>(ceil(x)))     \
  __DCC_DEFINE(integer, __##real##2##name##_rd, (real x), dc::saturate_cast<integer>(floor(x)))    \
  __DCC_DEFINE(real, __##name##2##real##_rn, (integer x), real(x))
#define __DCC_CONVERT_ALL(real)                                                                    \
  __DCC_CONVERT(real, int, int) __DCC_CONVERT(real, uint, unsigned)                                \
  __DCC_CONVERT(real, ll, long long) __DCC_CONVERT(real, ull, unsigned long long)
__DCC_CONVERT_ALL(float)
__DCC_CONVERT_ALL(double)
#undef __DCC_CONVERT
#undef __DCC_CONVERT_ALL
__DCC_DEFINE(float, __double2float_rn, (double x), float(x))

// Floating point.

/// Keeps an operation from being fused with the next. It changes only one NaN, into another.
inline float __dcc_rounded(float x) { return __uint_as_float(min(__float_as_uint(x), ~1U)); }
inline double __dcc_rounded(double x) { return __longlong_as_double(min(__double_as_longlong(x), ~1ULL)); }

/// Newton's method on `erfc`, from an estimate by way of the logarithm. `tail` is up to 1.
template <class _Real> _Real __dcc_erfinv(_Real head, _Real tail) {
  _Real w = -(head < _Real(0.5) ? log1p(-head * head) : log(tail * (2 - tail))), shift = _Real(4.33) - w / 2;
  _Real x = head < _Real(0.01) ? head * _Real(0.886226925452758) : sqrt(sqrt(shift * shift + w / _Real(0.147)) - shift);
  for (int step = 0; step < (sizeof x == 4 ? 3 : 5); ++step) {
    _Real miss = head < _Real(0.5) ? erf(x) - head : tail - erfc(x);
    _Real change = miss * exp(x * x / 2) * exp(x * x / 2) * _Real(0.886226925452758);
    x -= change / (1 + x * change);
  }
  return tail == 0 ? _Real(__builtin_inff()) : x;
}

#define __DCC_REAL(real, f, letter)                                                                \
  __DCC_DEFINE(real, __##letter##add_rn, (real x, real y), __dcc_rounded(x) + __dcc_rounded(y))    \
  __DCC_DEFINE(real, __##letter##sub_rn, (real x, real y), __dcc_rounded(x) - __dcc_rounded(y))    \
  __DCC_DEFINE(real, __##letter##mul_rn, (real x, real y), __dcc_rounded(x * y))                   \
  __DCC_DEFINE(real, __##letter##div_rn, (real x, real y), x / y)                                  \
  __DCC_DEFINE(real, __##letter##rcp_rn, (real x), 1 / x)                                          \
  __DCC_DEFINE(real, __##letter##sqrt_rn, (real x), sqrt(x))                                       \
  __DCC_DEFINE(real, __fma##f##_rn, (real x, real y, real z), fma(x, y, z))                        \
  __DCC_DEFINE(real, rsqrt##f, (real x), dc::rsqrt(x))                                             \
  __DCC_DEFINE(real, rcbrt##f, (real x), 1 / cbrt(x))                                              \
  __DCC_DEFINE(real, rhypot##f, (real x, real y), 1 / hypot(x, y))                                 \
  __DCC_DEFINE(real, norm3d##f, (real x, real y, real z), hypot(hypot(x, y), z))                   \
  __DCC_DEFINE(real, rnorm3d##f, (real x, real y, real z), 1 / hypot(hypot(x, y), z))              \
  __DCC_DEFINE(real, norm4d##f, (real x, real y, real z, real w), hypot(hypot(x, y), hypot(z, w))) \
  __DCC_DEFINE(real, sinpi##f, (real x), __dcc_sinpi(x))                                           \
  __DCC_DEFINE(real, cospi##f, (real x), __dcc_cospi(x))                                           \
  __DCC_DEFINE(void, sincospi##f, (real x, real *sine, real *cosine),                              \
               void((*sine = __dcc_sinpi(x), *cosine = __dcc_cospi(x))))                           \
  __DCC_DEFINE(real, erfinv##f, (real x), copysign(__dcc_erfinv(fabs(x), 1 - fabs(x)), x))         \
  __DCC_DEFINE(real, erfcinv##f, (real x), copysign(__dcc_erfinv(fabs(1 - x), fmin(x, 2 - x)), 1 - x)) \
  __DCC_DEFINE(real, normcdf##f, (real x), erfc(x * real(-M_SQRT1_2)) / 2)                         \
  __DCC_DEFINE(real, normcdfinv##f, (real x), erfcinv##f(2 * x) * real(-M_SQRT2))
__DCC_REAL(float, f, f)
__DCC_REAL(double, , d)
#undef __DCC_REAL

__DCC_DEFINE(float, rsqrt, (float x), dc::rsqrt(x))
__DCC_DEFINE(float, __frsqrt_rn, (float x), dc::rsqrt(x))
__DCC_DEFINE(float, fdividef, (float x, float y), x / y)
__DCC_DEFINE(float, __fdividef, (float x, float y), x / y)
__DCC_DEFINE(float, __saturatef, (float x), min(max(x, 0.0f), 1.0f))
__DCC_DEFINE(float, saturate, (float x), __saturatef(x))
__DCC_DEFINE(void, sincos, (float x, float *sine, float *cosine), sincosf(x, sine, cosine))
#undef __DCC_DEFINE

// The fast forms are as accurate as the usual ones. The C library has declared these names already.
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __powf(float x, float y) noexcept { return powf(x, y); }
inline void __sincosf(float x, float *sine, float *cosine) noexcept { sincosf(x, sine, cosine); }

#undef __DCC_FUNCTION
#undef __DCC_PI
