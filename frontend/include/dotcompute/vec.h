// dc::vec, a short vector with elementwise operators.
#pragma once
#pragma GCC system_header

#include "scalar.h"

namespace dc {

/// Two to four numbers with no padding, aligned as one of them is.
template <class T, int N>
struct vec;

#define DC_VEC_SUBSCRIPT(N, pick)                                                                  \
  static constexpr int size() { return N; }                                                        \
  constexpr T &operator[](int i) { return __builtin_is_constant_evaluated() ? pick : (&x)[i]; }    \
  constexpr const T &operator[](int i) const { return const_cast<vec &>(*this)[i]; }

template <detail::number T>
struct vec<T, 2> {
  T x, y;
  vec() = default;
  constexpr vec(T all) : x(all), y(all) {}
  constexpr vec(T x, T y) : x(x), y(y) {}
  bool operator==(const vec &) const = default;
  DC_VEC_SUBSCRIPT(2, (i == 0 ? x : y))
};

template <detail::number T>
struct vec<T, 3> {
  T x, y, z;
  vec() = default;
  constexpr vec(T all) : x(all), y(all), z(all) {}
  constexpr vec(T x, T y, T z) : x(x), y(y), z(z) {}
  bool operator==(const vec &) const = default;
  DC_VEC_SUBSCRIPT(3, (i == 0 ? x : i == 1 ? y : z))
};

template <detail::number T>
struct vec<T, 4> {
  T x, y, z, w;
  vec() = default;
  constexpr vec(T all) : x(all), y(all), z(all), w(all) {}
  constexpr vec(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
  bool operator==(const vec &) const = default;
  DC_VEC_SUBSCRIPT(4, (i == 0 ? x : i == 1 ? y : i == 2 ? z : w))
};

#undef DC_VEC_SUBSCRIPT

template <detail::number T, detail::one_of<T>... Rest>
vec(T, T, Rest...) -> vec<T, 2 + sizeof...(Rest)>;

namespace detail {

/// A scalar that can go with a vector of T. A fraction does not go with integers.
template <class S, class T>
concept scalar_for = operand<S> && (floating<T> || !floating<S>);

/// An operand of an elementwise function: a vector of this type, or a scalar for every element.
template <class S, class T, int N>
concept operand_for = one_of<S, vec<T, N>> || scalar_for<S, T>;

/// An operand beside a vec<T, N>, as a vector. A scalar is not narrowed to T, where 256 would be a
/// byte's 0; but a double does not make a vector of floats compute in double.
template <class T, int N, operand_for<T, N> S>
constexpr auto spread(const S &value) {
  if constexpr (one_of<S, vec<T, N>>)
    return value;
  else if constexpr (floating<T>)
    return vec<common<T, float>, N>(value);
  else
    return vec<common<S>, N>(value);
}

/// The vector of `function`'s results for each position in the vectors `v`.
template <class Result, int N, class Function, class... T>
constexpr vec<Result, N> map(Function function, const vec<T, N> &...v) {
  if constexpr (N == 2)
    return {Result(function(v.x...)), Result(function(v.y...))};
  else if constexpr (N == 3)
    return {Result(function(v.x...)), Result(function(v.y...)), Result(function(v.z...))};
  else
    return {Result(function(v.x...)), Result(function(v.y...)), Result(function(v.z...)),
            Result(function(v.w...))};
}

} // namespace detail

/// Defines `name` on two vectors, or a vector and a scalar, from `result` for elements p and q.
#define DC_ELEMENTWISE(name, result)                                                               \
  template <class T, int N>                                                                        \
  constexpr vec<T, N> name(const vec<T, N> &a, const vec<T, N> &b) {                               \
    return detail::map<T>([](T p, T q) { return result; }, a, b);                                  \
  }                                                                                                \
  template <class T, int N, detail::scalar_for<T> B>                                               \
  constexpr vec<T, N> name(const vec<T, N> &a, B b) {                                              \
    return detail::map<T>([](T p, auto q) { return result; }, a, detail::spread<T, N>(b));         \
  }                                                                                                \
  template <class T, int N, detail::scalar_for<T> A>                                               \
  constexpr vec<T, N> name(A a, const vec<T, N> &b) {                                              \
    return detail::map<T>([](auto p, T q) { return result; }, detail::spread<T, N>(a), b);         \
  }

#define DC_BINARY_OPERATOR(op)                                                                     \
  DC_ELEMENTWISE(operator op, p op q)                                                              \
  template <class T, int N, detail::operand_for<T, N> B>                                           \
  constexpr vec<T, N> &operator op## = (vec<T, N> & a, const B &b) {                               \
    return a = a op b;                                                                             \
  }
DC_BINARY_OPERATOR(+)
DC_BINARY_OPERATOR(-)
DC_BINARY_OPERATOR(*)
DC_BINARY_OPERATOR(/)
DC_BINARY_OPERATOR(%)
DC_BINARY_OPERATOR(&)
DC_BINARY_OPERATOR(|)
DC_BINARY_OPERATOR(^)
DC_BINARY_OPERATOR(<<)
DC_BINARY_OPERATOR(>>)
#undef DC_BINARY_OPERATOR

template <class T, int N>
constexpr vec<T, N> operator+(const vec<T, N> &v) {
  return v;
}
template <class T, int N>
constexpr vec<T, N> operator-(const vec<T, N> &v) {
  return detail::map<T>([](T p) { return -p; }, v);
}
template <class T, int N>
constexpr vec<T, N> operator~(const vec<T, N> &v) {
  return detail::map<T>([](T p) { return ~p; }, v);
}

/// `static_cast<T>`, on a number or on each element of a vector.
template <detail::number T, detail::operand From>
constexpr T convert(From value) {
  return static_cast<T>(value);
}
template <detail::number T, class From, int N>
constexpr vec<T, N> convert(const vec<From, N> &v) {
  return detail::map<T>([](From p) { return p; }, v);
}

} // namespace dc
