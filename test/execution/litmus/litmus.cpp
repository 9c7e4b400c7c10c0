// One thread of each of two blocks runs each test many times, on new words each time. The blocks
// are large, so that a CPU gives them to different cores.
#include <dotcompute/kernel.h>

// Neither block waits, since the other may not be running: one that is behind skips to where the
// other is. The count of trips is fixed, or dcc would take the loop for a wait.
static void eachRound(dc::span<int> places, int count, auto run) {
  int own = dc::block_id().x * 32, round = 0;
  for (int trip = 0; trip < count; ++trip) {
    if (round >= count)
      continue;
    run(round++);
    if (round % 8 == 0 && round < count) {
      dc::atomic_store(places[own], round);
      round = dc::max(round, dc::atomic_load(places[32 - own]));
    }
  }
  dc::atomic_store(places[own], 0);
}

struct Plain {
  static int load(int &word) { return word; }
  static void store(int &word) { word = 1; }
};

template <bool Fences>
struct Atomic {
  static int load(int &word) {
    int value = dc::atomic_load(word);
    if (Fences)
      dc::fence(dc::scope::grid);
    return value;
  }
  static void store(int &word) {
    dc::atomic_store(word, 1);
    if (Fences)
      dc::fence(dc::scope::grid);
  }
};

// Message passing. The weak result is the flag without the data.
template <typename Access>
static void pass(Access, dc::span<int> x, dc::span<int> y, dc::span<int> first,
                 dc::span<int> second, dc::span<int> places) {
  eachRound(places, first.size(), [&](int i) {
    if (dc::block_id().x == 0) {
      Access::store(x[i]);
      Access::store(y[i]);
    } else {
      first[i] = Access::load(y[i]);
      second[i] = Access::load(x[i]);
    }
  });
}

// Store buffering. The weak result is that each misses the other's store.
template <typename Access>
static void buffer(Access, dc::span<int> x, dc::span<int> y, dc::span<int> first,
                   dc::span<int> second, dc::span<int> places) {
  eachRound(places, first.size(), [&](int i) {
    if (dc::block_id().x == 0) {
      Access::store(x[i]);
      first[i] = Access::load(y[i]);
    } else {
      Access::store(y[i]);
      second[i] = Access::load(x[i]);
    }
  });
}

#define LITMUS(test, name, model, Access)                                                          \
  [[dc::kernel, dc::consistency(dc::order::model)]]                                                \
  void test##_##name(dc::span<int> x, dc::span<int> y, dc::span<int> first, dc::span<int> second,  \
                     dc::span<int> places) {                                                       \
    if (dc::thread_idx().x == 0)                                                                   \
      test(Access(), x, y, first, second, places);                                                 \
  }

LITMUS(pass, relaxed, relaxed, Atomic<false>)
LITMUS(pass, fenced, relaxed, Atomic<true>)
LITMUS(pass, release_acquire, release_acquire, Plain)
LITMUS(pass, sequential, sequential, Plain)
LITMUS(buffer, relaxed, relaxed, Atomic<false>)
LITMUS(buffer, fenced, relaxed, Atomic<true>)
LITMUS(buffer, release_acquire, release_acquire, Plain)
LITMUS(buffer, sequential, sequential, Plain)
