// Math on numbers and, elementwise, on vectors.
#pragma once
#pragma GCC system_header

#include "vec.h"

namespace dc {
namespace detail {

// dcc replaces each call to these three with one op. The bodies are for the host.
template <class T>
constexpr T minimum(T a, T b) {
  return b < a || a != a ? b : a;
}
template <class T>
constexpr T maximum(T a, T b) {
  return b > a || a != a ? b : a;
}
template <class T>
T reciprocal_sqrt(T x) {
  return T(1 / __builtin_sqrt(x));
}

template <integer T>
inline constexpr int value_bits = one_of<T, bool> ? 1 : 8 * sizeof(T) - is_signed<T>;
template <integer T>
inline constexpr T highest = T(~0ULL >> (64 - value_bits<T>));
template <integer T>
inline constexpr T lowest = is_signed<T> ? T(-highest<T> - 1) : T(0);

/// The bits of `value`, with zeros above them.
template <integer T>
constexpr auto bits_of(T value) {
  if constexpr (sizeof(T) == 8)
    return static_cast<unsigned long long>(value);
  else
    return static_cast<unsigned>(value) & (~0U >> (32 - 8 * sizeof(T)));
}

/// Whether __builtin_clz and __builtin_ctz are defined for zero.
#ifdef __DCC__
inline constexpr bool counts_zero = true;
#else
inline constexpr bool counts_zero = false;
#endif

/// A parameter of type T that loses to every other overload.
template <class T>
struct fallback {
  constexpr fallback(T value) : value(value) {}
  T value;
};

} // namespace detail

/// Calls the C function `name` in the precision of R.
#define DC_CALL_LIBM(R, name, ...)                                                                 \
  if constexpr (sizeof(R) == sizeof(double))                                                       \
    return __builtin_##name(__VA_ARGS__);                                                          \
  else                                                                                             \
    return R(__builtin_##name##f(__VA_ARGS__));

#define DC_ON_EACH(name)                                                                           \
  template <class T, int N>                                                                        \
  constexpr auto name(const vec<T, N> &v) {                                                        \
    return detail::map<decltype(dc::name(v.x))>([](T p) { return dc::name(p); }, v);               \
  }

#define DC_UNARY(name)                                                                             \
  template <detail::operand T>                                                                     \
  detail::real<T> name(T x){DC_CALL_LIBM(detail::real<T>, name, x)} DC_ON_EACH(name)

#define DC_BINARY(name)                                                                            \
  template <detail::operand A, detail::operand B>                                                  \
  detail::real<A, B> name(A a, B b) {                                                              \
    using Real = detail::real<A, B>;                                                               \
    DC_CALL_LIBM(Real, name, a, b)                                                                 \
  }                                                                                                \
  DC_ELEMENTWISE(name, dc::name(p, q))

#define DC_CLASSIFY(name)                                                                          \
  template <detail::floating T>                                                                    \
  constexpr bool name(T x) {                                                                       \
    return __builtin_##name(detail::common<T, float>(x));                                          \
  }

// clang-format off
DC_UNARY(sin) DC_UNARY(cos) DC_UNARY(tan) DC_UNARY(asin) DC_UNARY(acos) DC_UNARY(atan)
DC_UNARY(sinh) DC_UNARY(cosh) DC_UNARY(tanh) DC_UNARY(asinh) DC_UNARY(acosh) DC_UNARY(atanh)
DC_UNARY(exp) DC_UNARY(exp2) DC_UNARY(expm1) DC_UNARY(log) DC_UNARY(log2) DC_UNARY(log10)
DC_UNARY(log1p) DC_UNARY(sqrt) DC_UNARY(cbrt) DC_UNARY(erf) DC_UNARY(erfc)
DC_UNARY(floor) DC_UNARY(ceil) DC_UNARY(round) DC_UNARY(trunc) DC_UNARY(rint) DC_UNARY(fabs)
DC_BINARY(atan2) DC_BINARY(pow) DC_BINARY(fmod) DC_BINARY(hypot) DC_BINARY(copysign)
DC_BINARY(fmin) DC_BINARY(fmax)
DC_CLASSIFY(isnan) DC_CLASSIFY(isinf) DC_CLASSIFY(isfinite) DC_CLASSIFY(signbit)

/// 1 / sqrt(x).
template <detail::operand T>
detail::real<T> rsqrt(T x) {
  return detail::real<T>(detail::reciprocal_sqrt<detail::common<detail::real<T>, float>>(x));
}
// clang-format on
DC_ON_EACH(rsqrt)

/// a * b + c, rounded once.
template <detail::operand A, detail::operand B, detail::operand C>
detail::real<A, B, C> fma(A a, B b, C c) {
  using Real = detail::real<A, B, C>;
  DC_CALL_LIBM(Real, fma, a, b, c)
}
template <class T, int N, detail::operand_for<T, N> B, detail::operand_for<T, N> C>
vec<T, N> fma(const vec<T, N> &a, const B &b, const C &c) {
  return detail::map<T>([](T p, auto q, auto r) { return dc::fma(p, q, r); }, a,
                        detail::spread<T, N>(b), detail::spread<T, N>(c));
}
template <class T, int N, detail::scalar_for<T> A, detail::operand_for<T, N> C>
vec<T, N> fma(A a, const vec<T, N> &b, const C &c) {
  return dc::fma(b, a, c);
}
template <class T, int N, detail::scalar_for<T> A, detail::scalar_for<T> B>
vec<T, N> fma(A a, B b, const vec<T, N> &c) {
  return detail::map<T>([](auto p, auto q, T r) { return dc::fma(p, q, r); },
                        detail::spread<T, N>(a), detail::spread<T, N>(b), c);
}

template <detail::number T>
constexpr T abs(T x) {
  if constexpr (detail::floating<T>) {
    DC_CALL_LIBM(T, fabs, x)
  } else if constexpr (!detail::is_signed<T>) {
    return x;
  } else if (__builtin_is_constant_evaluated()) {
    return x < 0 ? -x : x;
  } else {
    return sizeof(T) == 8 ? T(__builtin_llabs(x)) : T(__builtin_abs(x));
  }
}
DC_ON_EACH(abs)

/// The lesser of two numbers, in their common type. As in fmin, a NaN loses.
template <detail::operand A, detail::operand B>
constexpr detail::common<A, B> min(A a, B b) {
  return detail::minimum<detail::common<A, B>>(a, b);
}
DC_ELEMENTWISE(min, dc::min(p, q))

/// The greater of two numbers, in their common type. As in fmax, a NaN loses.
template <detail::operand A, detail::operand B>
constexpr detail::common<A, B> max(A a, B b) {
  return detail::maximum<detail::common<A, B>>(a, b);
}
DC_ELEMENTWISE(max, dc::max(p, q))

/// min(max(x, low), high).
template <class T, class Low, class High>
constexpr auto clamp(T x, Low low, High high) -> decltype(dc::min(dc::max(x, low), high)) {
  return dc::min(dc::max(x, low), high);
}
/// A better match than std::clamp, where both are in scope.
template <class T, int N>
constexpr vec<T, N> clamp(const vec<T, N> &x, const vec<T, N> &low, const vec<T, N> &high) {
  return dc::min(dc::max(x, low), high);
}

/// The number of set bits.
template <detail::integer T>
constexpr int popcount(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(x) : __builtin_popcount(detail::bits_of(x));
}
DC_ON_EACH(popcount)

/// The number of zero bits above the highest set bit; the width of T for zero.
template <detail::integer T>
constexpr int clz(T x) {
  constexpr int width = 8 * sizeof(T);
  if ((!detail::counts_zero || __builtin_is_constant_evaluated()) && x == 0)
    return width;
  return width == 64 ? __builtin_clzll(x) : __builtin_clz(detail::bits_of(x)) - (32 - width);
}
DC_ON_EACH(clz)

/// The number of zero bits below the lowest set bit; the width of T for zero.
template <detail::integer T>
constexpr int ctz(T x) {
  constexpr int width = 8 * sizeof(T);
  if ((!detail::counts_zero || __builtin_is_constant_evaluated()) && x == 0)
    return width;
  if constexpr (width < 32)
    return __builtin_ctz(x | 1 << width);
  else
    return width == 64 ? __builtin_ctzll(x) : __builtin_ctz(x);
}
DC_ON_EACH(ctz)

/// Clamps `value` to the range of T, then truncates it. A NaN gives an integer zero.
template <detail::number T, detail::number From>
constexpr T saturate_cast(From value) {
  using namespace detail;
  if constexpr (floating<T>) {
    constexpr double limit = sizeof(T) == 2 ? 65504 : sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
    if constexpr (sizeof(T) > 2 && (integer<From> || sizeof(From) <= sizeof(T)))
      return T(value);
    else
      return value > limit ? T(limit) : value < -limit ? T(-limit) : T(value);
  } else if constexpr (integer<From>) {
    if constexpr (value_bits<From> > value_bits<T>)
      value = dc::min(value, From(highest<T>));
    if constexpr (is_signed<From> && (!is_signed<T> || value_bits<From> > value_bits<T>))
      value = dc::max(value, From(lowest<T>));
    return T(value);
  } else {
    // The greatest T may have no exact floating value, but the power of two above it has.
    using Real = common<From, float>;
    constexpr Real above = Real(1ULL << (value_bits<T> - 1)) * 2;
    Real x = dc::max(Real(value), Real(lowest<T>));
    if constexpr (is_signed<T>)
      x = value == value ? x : 0;
    if constexpr (one_of<T, bool>)
      return x >= 1;
    else if constexpr (sizeof(T) < sizeof(Real))
      return T(dc::min(x, above - 1));
    else
      return x >= above ? highest<T> : T(x);
  }
}
template <detail::number T, class From, int N>
constexpr vec<T, N> saturate_cast(const vec<From, N> &v) {
  return detail::map<T>([](From p) { return dc::saturate_cast<T>(p); }, v);
}

#undef DC_CALL_LIBM
#undef DC_ON_EACH
#undef DC_UNARY
#undef DC_BINARY
#undef DC_CLASSIFY

} // namespace dc

// The C spellings of dc::rsqrt, which C libraries before C23 lack. A program may define its own.
inline float rsqrtf(dc::detail::fallback<float> x) { return dc::rsqrt(x.value); }
inline double rsqrt(dc::detail::fallback<double> x) { return dc::rsqrt(x.value); }
