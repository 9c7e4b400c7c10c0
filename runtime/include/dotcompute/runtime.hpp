// Typed C++17 over <dotcompute/runtime.h>, which says what each operation means.
#pragma once

#include "runtime.h"

#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace dc {

/// Any failure but a ring's timeout, which each function reports in its result.
class error : public std::runtime_error {
public:
  error(dc_status status, const std::string &what) : std::runtime_error(what), status(status) {}
  dc_status status;
};

template <class T, int N>
struct vec;

namespace detail {

inline void require(dc_status status) {
  if (status != DC_OK)
    throw error(status, dc_last_error());
}

/// Calls a function whose last parameter takes its result.
template <class Value, class Function, class... Arguments>
Value fetch(Function function, Arguments... arguments) {
  Value value{};
  require(function(arguments..., &value));
  return value;
}

template <class A, class B, class = void>
inline constexpr bool is_twin = false;
template <class A, class B>
inline constexpr bool is_twin<A, B, std::enable_if_t<std::is_same_v<A, typename B::dc_twin>>> =
    true;

/// `char` and `long long` have twins, and an enumeration is its integer.
template <class A, class B>
constexpr bool is_same_element() {
  if constexpr (std::is_enum_v<A>)
    return is_same_element<std::underlying_type_t<A>, B>();
  else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>)
    return sizeof(A) == sizeof(B) && std::is_signed_v<A> == std::is_signed_v<B> &&
           std::is_same_v<A, bool> == std::is_same_v<B, bool>;
  else
    return std::is_same_v<A, B> || is_twin<A, B>;
}

template <class Given, class Wanted>
using if_suits =
    std::enable_if_t<is_same_element<std::remove_cv_t<Given>, std::remove_cv_t<Wanted>>() &&
                     (std::is_const_v<Wanted> || !std::is_const_v<Given>)>;

template <class Range>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

template <class... T>
using if_integers = std::enable_if_t<(std::is_integral_v<T> && ...)>;

} // namespace detail

/// A .dcm file.
class compiled_module {
public:
  explicit compiled_module(const std::string &path)
      : handle(detail::fetch<dc_module *>(dc_module_open, path.c_str()), dc_module_close) {}

  /// That of a kernel in an object file.
  explicit compiled_module(const dc_kernel *kernel)
      : handle(dc_kernel_module(kernel), [](const dc_module *) {}) {}

  [[nodiscard]] const dc_module *get() const { return handle.get(); }

private:
  std::shared_ptr<const dc_module> handle;
};

class event {
public:
  explicit event(dc_event *owned) : handle(owned, dc_event_close) {}

  void wait() const { detail::require(dc_event_wait(get())); }
  [[nodiscard]] bool is_reached() const { return detail::fetch<int>(dc_event_query, get()) != 0; }
  [[nodiscard]] double milliseconds_since(const event &start) const {
    return detail::fetch<double>(dc_event_elapsed, start.get(), get());
  }
  [[nodiscard]] dc_event *get() const { return handle.get(); }

private:
  std::shared_ptr<dc_event> handle;
};

class device;

/// Copies share one stream.
class stream {
public:
  explicit stream(const device &owner);
  /// On the caller's cudaStream_t.
  stream(const device &owner, void *cuda_stream);

  void synchronize() const { detail::require(dc_stream_synchronize(get_stream())); }
  [[nodiscard]] event record() const {
    return event(detail::fetch<dc_event *>(dc_stream_record, get_stream()));
  }
  void wait(const event &other) const {
    detail::require(dc_stream_wait(get_stream(), other.get()));
  }
  [[nodiscard]] dc_stream *get_stream() const { return handle.get(); }

protected:
  explicit stream(std::shared_ptr<dc_stream> handle) : handle(std::move(handle)) {}

private:
  std::shared_ptr<dc_stream> handle;
};

/// A device is also a stream: its own.
class device : public stream {
public:
  /// The best present.
  device() : device(dc_device_options{}) {}
  explicit device(const std::string &backend, int index = 0)
      : device(dc_device_options{backend.c_str(), index, 0}) {}
  explicit device(const dc_device_options &options)
      : device(std::shared_ptr<dc_device>(detail::fetch<dc_device *>(dc_device_open, &options),
                                          dc_device_close)) {}

  [[nodiscard]] std::string backend() const { return dc_device_backend(handle); }
  [[nodiscard]] std::string description() const { return dc_device_description(handle); }
  [[nodiscard]] std::string reason() const { return dc_device_reason(handle); }
  [[nodiscard]] dc_device *get() const { return handle; }

private:
  explicit device(const std::shared_ptr<dc_device> &owner)
      : stream({owner, dc_device_stream(owner.get())}), handle(owner.get()) {}

  dc_device *handle;
};

inline stream::stream(const device &owner)
    : handle(detail::fetch<dc_stream *>(dc_stream_open, owner.get()), dc_stream_close) {}

inline stream::stream(const device &owner, void *cuda_stream)
    : handle(detail::fetch<dc_stream *>(dc_stream_wrap_cuda, owner.get(), cuda_stream),
             dc_stream_close) {}

template <class T>
class buffer;

/// What a span parameter takes: a contiguous range, a buffer, or a part of one. It owns nothing.
template <class T>
class view {
public:
  template <class U, class = detail::if_suits<U, T>>
  view(U *host, size_t count) : memory(dc_in_host(host, dc_bytes_of(count, sizeof(T)))) {}

  template <class Range, class = detail::if_suits<detail::element_of<Range>, T>>
  view(Range &&host) // NOLINT(bugprone-forwarding-reference-overload): a view has no data()
      : view(std::data(host), std::size(host)) {}

  template <class U, class = detail::if_suits<U, T>>
  view(buffer<U> &all) : memory(dc_in_buffer(all.get())) {}
  template <class U, class = detail::if_suits<const U, T>>
  view(const buffer<U> &all) : memory(dc_in_buffer(all.get())) {}
  template <class U, class = detail::if_suits<U, T>>
  view(const view<U> &other) : memory(other.get()) {}

  explicit view(dc_memory memory) : memory(memory) {}

  [[nodiscard]] size_t size() const { return memory.bytes / sizeof(T); }

  [[nodiscard]] view subspan(size_t offset, size_t count) const {
    if (offset > size() || count > size() - offset)
      throw error(DC_ERROR_USAGE,
                  "the part is outside its " + std::to_string(size()) + " elements");
    return view(dc_memory{memory.place, memory.base, memory.offset + offset * sizeof(T),
                          count * sizeof(T)});
  }

  [[nodiscard]] dc_memory get() const { return memory; }

private:
  dc_memory memory;
};

/// The caller's own memory on the device, as from cudaMalloc.
template <class T>
view<T> device_span(T *address, size_t count) {
  return view<T>(dc_in_device(address, dc_bytes_of(count, sizeof(T))));
}

/// Elements that stay on a device.
template <class T>
class buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>);

public:
  /// Their values are unspecified.
  buffer(const device &owner, size_t count)
      : home(static_cast<const stream &>(owner)),
        handle(
            detail::fetch<dc_buffer *>(dc_buffer_open, owner.get(), dc_bytes_of(count, sizeof(T))),
            dc_buffer_close) {}
  buffer(const device &owner, view<const T> values) : buffer(owner, values.size()) {
    write(values);
  }

  /// These three come after the work so far on the device's own stream, or on `queue`.
  void write(view<const T> from) { write(from, home); }
  void read(view<T> to) const { read(to, home); }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size());
    read(values);
    return values;
  }
  void write(view<const T> from, const stream &queue) {
    detail::require(dc_copy(queue.get_stream(), dc_in_buffer(get()), from.get()));
  }
  void read(view<T> to, const stream &queue) const {
    detail::require(dc_copy(queue.get_stream(), to.get(), dc_in_buffer(get())));
  }

  [[nodiscard]] view<T> subspan(size_t offset, size_t count) {
    return view<T>(*this).subspan(offset, count);
  }
  [[nodiscard]] view<const T> subspan(size_t offset, size_t count) const {
    return view<const T>(*this).subspan(offset, count);
  }

  [[nodiscard]] size_t size() const { return dc_buffer_size(get()) / sizeof(T); }
  [[nodiscard]] T *address() const { return static_cast<T *>(dc_buffer_address(get())); }
  [[nodiscard]] dc_buffer *get() const { return handle.get(); }

private:
  stream home;
  std::unique_ptr<dc_buffer, void (*)(dc_buffer *)> handle;
};

/// The threads of a launch: `{n}`, `{width, height}`, or `dc::grid(n).block(128)`.
class grid {
public:
  template <class X, class... Rest, class = detail::if_integers<X, Rest...>>
  grid(X x, Rest... rest) : value{extent(x, rest...), {}, 0} {}

  template <class... Sizes, class = detail::if_integers<Sizes...>>
  grid &block(Sizes... sizes) {
    value.block = extent(sizes...);
    return *this;
  }

  grid &shared_bytes(int64_t bytes) {
    value.shared_bytes = bytes;
    return *this;
  }

  [[nodiscard]] const dc_grid *get() const { return &value; }

private:
  template <class... Sizes>
  static dc_extent extent(Sizes... sizes) {
    static_assert(sizeof...(sizes) >= 1 && sizeof...(sizes) <= 3, "there are one to three axes");
    return {sizeof...(sizes), {static_cast<int64_t>(sizes)...}};
  }

  dc_grid value;
};

} // namespace dc
