// The scalar types of the kernel language, and the traits that the other headers need.
// No standard header is included: parsing one would take longer than compiling a kernel.
#pragma once
#pragma GCC system_header

namespace dc {

/// IEEE binary16. Each operation rounds to half; math functions compute in float.
using half = _Float16;

namespace detail {

template <class T>
struct identity {
  using type = T;
};
/// T, in a parameter that takes no part in deducing it.
template <class T>
using given = typename identity<T>::type;

template <class T>
struct without_const : identity<T> {};
template <class T>
struct without_const<const T> : identity<T> {};

template <class T, class... Options>
concept one_of = (__is_same(T, Options) || ...);

template <class T>
concept floating = one_of<T, half, float, double>;

template <class T>
concept integer =
    one_of<T, bool, char, signed char, unsigned char, wchar_t, char8_t, char16_t, char32_t, short,
           unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long>;

template <class T>
concept number = floating<T> || integer<T>;

/// What may stand for a number in arithmetic: one, or an unscoped enumerator.
template <class T>
concept operand = number<T> || (__is_enum(T) && requires(T value) { value + 1; });

template <class T>
concept word = number<T> && sizeof(T) >= 4;

template <class T>
concept integer_word = word<T> && integer<T>;

template <class T>
inline constexpr bool is_signed = T(-1) < T(0);

template <class T>
struct as_number {
  using type = decltype(+T());
};
template <number T>
struct as_number<T> {
  using type = T;
};

template <class A, class... Rest>
struct common_of : as_number<A> {};
template <class A, class B, class... Rest>
struct common_of<A, B, Rest...>
    : common_of<decltype(true ? typename as_number<A>::type() : typename as_number<B>::type()),
                Rest...> {};
template <class... T>
using common = typename common_of<T...>::type;

template <class T>
struct real_of {
  using type = double;
};
template <floating T>
struct real_of<T> {
  using type = T;
};
/// The result of a math function: the common type, or double if all arguments are integers.
template <class... T>
using real = typename real_of<common<T...>>::type;

} // namespace detail

/// The bits of `value` as a T of the same size.
template <class T, class From>
constexpr T bit_cast(const From &value) {
  return __builtin_bit_cast(T, value);
}

} // namespace dc
