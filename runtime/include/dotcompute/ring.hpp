// Typed C++20 over <dotcompute/ring.h>, which says what each operation means.
#pragma once

#include "ring.h"
#include "runtime.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace dc {

using timeout = std::chrono::nanoseconds;
inline constexpr timeout forever{DC_FOREVER};

namespace detail {

inline bool in_time(dc_status status) {
  if (status != DC_TIMEOUT)
    require(status);
  return status == DC_OK;
}

template <class T>
inline constexpr size_t message_size = sizeof(T);
template <>
inline constexpr size_t message_size<void> = 0;

} // namespace detail

/// For a span parameter. `elements` must outlive the ring.
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range>
dc_argument span_argument(const char *name, Range &&elements) {
  return {name, const_cast<void *>(static_cast<const void *>(std::ranges::data(elements))),
          std::span(elements).size_bytes()};
}

template <class T>
dc_argument span_argument(const char *name, view<T> elements) {
  dc_memory memory = elements.get();
  if (memory.place != DC_IN_HOST)
    throw error(DC_ERROR_USAGE, "a ring kernel's spans are in the host's memory");
  return {name, static_cast<char *>(const_cast<void *>(memory.base)) + memory.offset, memory.bytes};
}

/// For a by-value parameter. `value` must last until the ring is made.
template <class T>
dc_argument value_argument(const char *name, const T &value) {
  return {name, const_cast<T *>(&value), sizeof value};
}

/// `Out` is void for a kernel that sends nothing.
template <class In, class Out = void>
class ring {
public:
  ring(const compiled_module &module, const std::string &name,
       const std::vector<dc_argument> &arguments = {}, const dc_ring_options &options = {}) {
    dc_ring *launched = nullptr;
    detail::require(dc_ring_launch(module.get(), name.c_str(), &options, arguments.data(),
                                   arguments.size(), &launched));
    handle.reset(launched);
    if (dc_ring_metrics kernel = metrics();
        kernel.incoming_size != sizeof(In) || kernel.outgoing_size != detail::message_size<Out>)
      throw error(DC_ERROR_BAD_INPUT, "the messages of '" + name + "' have " +
                                          std::to_string(kernel.incoming_size) + " and " +
                                          std::to_string(kernel.outgoing_size) +
                                          " bytes, unlike the types of this dc::ring");
  }

  template <class Next>
  void connect(ring<Out, Next> &sink) {
    detail::require(dc_ring_connect(get(), sink.get()));
  }

  void activate() { detail::require(dc_ring_activate(get())); }
  bool deactivate(timeout limit = forever) {
    return detail::in_time(dc_ring_deactivate(get(), limit.count()));
  }

  bool send(const In &message, timeout limit = forever) {
    return detail::in_time(dc_ring_send(get(), &message, sizeof message, limit.count()));
  }

  /// Returns how many were sent: all, unless the time ran out.
  size_t send_batch(std::span<const In> messages, timeout limit = forever) {
    size_t sent = 0;
    detail::in_time(dc_ring_send_batch(get(), messages.data(), sizeof(In), messages.size(),
                                       limit.count(), &sent));
    return sent;
  }

  auto receive(timeout limit = forever) {
    Out message;
    return detail::in_time(dc_ring_receive(get(), &message, sizeof message, limit.count()))
               ? std::optional(message)
               : std::nullopt;
  }

  /// Waits for one message, and returns how many it took; none if the time ran out.
  template <class Message = Out>
  size_t receive_batch(std::span<std::type_identity_t<Message>> messages, timeout limit = forever) {
    size_t received = 0;
    detail::in_time(dc_ring_receive_batch(get(), messages.data(), sizeof(Message), messages.size(),
                                          limit.count(), &received));
    return received;
  }

  bool wait_idle(timeout limit = forever) {
    return detail::in_time(dc_ring_wait_idle(get(), limit.count()));
  }

  [[nodiscard]] dc_ring_metrics metrics() const {
    dc_ring_metrics metrics;
    detail::require(dc_ring_get_metrics(get(), &metrics));
    return metrics;
  }

  dc_ring_leftovers terminate(timeout limit = timeout::zero()) {
    dc_ring_leftovers leftovers;
    detail::require(dc_ring_terminate(get(), limit.count(), &leftovers));
    return leftovers;
  }

  [[nodiscard]] dc_ring *get() const { return handle.get(); }

private:
  std::unique_ptr<dc_ring, void (*)(dc_ring *)> handle{nullptr, dc_ring_destroy};
};

} // namespace dc
