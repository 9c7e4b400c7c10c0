// dc::span, the view of a buffer.
#pragma once
#pragma GCC system_header

#include "scalar.h"

namespace dc {

/// A run of elements that something else owns. Indices are not checked.
template <class T>
class span {
public:
  using element_type = T;
  using value_type = typename detail::without_const<T>::type;
  using iterator = T *;

  constexpr span() = default;
  constexpr span(T *data, int size) : data_(data), size_(size) {}
  template <decltype(sizeof(T *)) N>
  constexpr span(T (&array)[N]) : data_(array), size_(N) {}
  template <class U>
    requires detail::one_of<T, const U>
  constexpr span(span<U> other) : data_(other.data()), size_(other.size()) {}
  /// Views a container such as std::array.
  template <class Container>
    requires(!requires { typename Container::element_type; }) && requires(Container &all) {
      { all.data() } -> detail::one_of<T *, value_type *>;
      all.size();
    }
  constexpr span(Container &all) : data_(all.data()), size_(all.size()) {}

  template <class Index>
    requires requires(const char *text, Index index) { text[index]; }
  constexpr T &operator[](Index index) const {
    return data_[static_cast<int>(index)];
  }

  constexpr T *data() const { return data_; }
  constexpr int size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size_ - 1]; }
  constexpr T *begin() const { return data_; }
  constexpr T *end() const { return data_ + size_; }

  constexpr span subspan(int offset, int count) const { return {data_ + offset, count}; }
  constexpr span subspan(int offset) const { return {data_ + offset, size_ - offset}; }
  constexpr span first(int count) const { return {data_, count}; }
  constexpr span last(int count) const { return {data_ + (size_ - count), count}; }

private:
  // Instantiates T if it is a template, so that its layout is known even if no element is used.
  static_assert(requires { sizeof(T); } || true);

  // dcc fills in these two members, by position.
  T *data_ = nullptr;
  int size_ = 0;
};

} // namespace dc
