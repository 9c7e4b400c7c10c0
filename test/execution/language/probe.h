// PROBE(name) { ... } defines a function from `int seed` to a number. dcc compiles it into a kernel,
// and the host compiler into the reference for that kernel.
#pragma once

#include <dotcompute/kernel.h>

#ifdef __DCC__
#define PROBE(name)                                                                                \
  static long long name##_of(int seed);                                                            \
  [[dc::kernel]] void name(dc::span<const int> seeds, dc::span<long long> out) {                   \
    if (int i = dc::thread_id().x; i < out.size())                                                 \
      out[i] = name##_of(seeds[i]);                                                                \
  }                                                                                                \
  static long long name##_of(int seed)
#else
#define PROBE(name) extern "C" long long name(int seed)
#endif

/// A digest of some numbers, in order.
struct Trace {
  unsigned long long state = 1;

  template <class... T>
  Trace &operator()(T... values) {
    ((state = state * 1000003 + static_cast<long long>(values)), ...);
    return *this;
  }
  operator long long() const { return static_cast<long long>(state); }
};
