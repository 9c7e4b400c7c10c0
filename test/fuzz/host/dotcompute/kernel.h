// What random kernels use of dcc's library, written afresh for the reference. It includes no C++
// header, so that a file of kernels compiles quickly.
#pragma once

#include <stdint.h>

namespace dc {

struct Index {
  int x, y, z;
};

// Reference.cpp defines these.
Index thread_id();
Index thread_idx();
Index block_id();
Index block_dim();
void barrier();
[[noreturn]] void fail(const char *why);

struct Warp {
  const uint64_t *values;
  int size;
  int lane;
};

/// What each lane of the caller's warp has given. Every thread of the block must call it.
Warp gather(uint64_t value);

template <typename T>
struct span {
  T *first;
  int count;

  int size() const { return count; }
  T &operator[](int index) const {
    if (index < 0 || index >= count)
      fail("an index is out of bounds");
    return first[index];
  }
};

/// Blocks run one after another, and a kernel has one shared array.
template <typename T>
span<T> shared(int count) {
  static T room[1024];
  return {room, count};
}

template <typename T>
T min(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
T max(T a, T b) {
  return a < b ? b : a;
}
template <typename T>
T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <typename T>
int popcount(T bits) {
  return __builtin_popcountg(bits);
}
template <typename T>
int clz(T bits) {
  return __builtin_clzg(bits, int(8 * sizeof bits));
}
template <typename T>
int ctz(T bits) {
  return __builtin_ctzg(bits, int(8 * sizeof bits));
}

// A fiber is never interrupted.
inline void atomic_add(uint32_t &place, uint32_t value) { place += value; }
inline void atomic_sub(uint32_t &place, uint32_t value) { place -= value; }
inline void atomic_min(uint32_t &place, uint32_t value) { place = min(place, value); }
inline void atomic_max(uint32_t &place, uint32_t value) { place = max(place, value); }
inline void atomic_and(uint32_t &place, uint32_t value) { place &= value; }
inline void atomic_or(uint32_t &place, uint32_t value) { place |= value; }
inline void atomic_xor(uint32_t &place, uint32_t value) { place ^= value; }

template <typename T>
T takeFrom(T own, auto source) {
  Warp warp = gather(own);
  int lane = source(warp.lane);
  return lane >= 0 && lane < warp.size ? T(warp.values[lane]) : own;
}

template <typename T>
T shuffle_down(T own, int by) {
  return takeFrom(own, [=](int lane) { return lane + by; });
}
template <typename T>
T shuffle_up(T own, int by) {
  return takeFrom(own, [=](int lane) { return lane - by; });
}
template <typename T>
T shuffle_xor(T own, int by) {
  return takeFrom(own, [=](int lane) { return lane ^ by; });
}

template <typename T>
T fold(T own, auto combine) {
  Warp warp = gather(own);
  T result = T(warp.values[0]);
  for (int lane = 1; lane < warp.size; ++lane)
    result = combine(result, T(warp.values[lane]));
  return result;
}

template <typename T>
T warp_sum(T own) {
  return fold(own, [](T a, T b) { return T(a + b); });
}
template <typename T>
T warp_min(T own) {
  return fold(own, min<T>);
}
template <typename T>
T warp_max(T own) {
  return fold(own, max<T>);
}

inline uint32_t ballot(bool vote) {
  Warp warp = gather(vote);
  uint32_t bits = 0;
  for (int lane = 0; lane < warp.size; ++lane)
    bits |= uint32_t(warp.values[lane]) << lane;
  return bits;
}

} // namespace dc
