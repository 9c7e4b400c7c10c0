#include <dotcompute/kernel.h>

#include <array>
#include <cassert>
#include <cstdio>

[[dc::kernel]] void checked(dc::span<int> out, int limit) {
  int i = dc::thread_id().x;
  assert(limit >= 0);
  assert(i < limit);
  dc::barrier();
  out[i] = i;
}

[[dc::kernel]] void greet(int choice, long big, float real) {
  const char *words[] = {"none", "one", "two"};
  printf("%s %ld %.2f %x%%\n", words[choice], big, real, 255);
}

[[dc::kernel]] void measure(dc::span<int> out, dc::span<const int> other) {
  auto scratch = dc::dynamic_shared<int>();
  out[0] = scratch.size();
  out[1] = other.size();
}

/// Writes through one span, and reads through another.
[[dc::kernel]] void relay(dc::span<unsigned char> bytes, dc::span<float> reals,
                          dc::span<const int> words, dc::span<int> out) {
  out[0] = words[1];
  reals[0] = 1;
  out[1] = words[1];
  bytes[2] = 7;
  out[2] = words[0];
}

constexpr auto kSquares = [] {
  std::array<unsigned, 70000> squares{};
  for (unsigned *square = squares.data(), i = 0; i < 70000; ++i)
    square[i] = i * i;
  return squares;
}();

/// More elements than one SPIR-V instruction can hold.
[[dc::kernel]] void square(dc::span<unsigned> x) { x[0] = kSquares[x[0]]; }

/// Each warp passes its values round as many times as its number says, plus one.
[[dc::kernel, dc::block_size(128)]] void rounds(dc::span<int> out) {
  auto s = dc::shared<int>(128);
  int t = dc::thread_idx().x, v = t;
  for (int round = 0; round <= t / 32; ++round) {
    s[t] = v;
    dc::barrier(dc::scope::warp);
    v = s[t / 32 * 32 + (t + 1) % 32];
    dc::barrier(dc::scope::warp);
  }
  s[t] = v;
  dc::tile_barrier<8>();
  v = s[t ^ 7];
  dc::tile_barrier<8>();
  s[t] = v;
  dc::named_barrier(1 + t / 64, 64);
  out[t] = s[t ^ 32];
}

/// A private array lives across barriers, in a kernel that also has a loop without one.
[[dc::kernel, dc::block_size(16)]] void keeps_array(dc::span<int> out, int rounds) {
  int t = dc::thread_idx().x;
  dc::barrier();
  short own[6] = {short(t), short(rounds)};
  own[t % 6] ^= 12;
  for (int i = 0; i < rounds; ++i)
    out[t] += out[t] + t;
  dc::barrier();
  out[t] += 1;
  dc::barrier();
  out[t] = own[1];
}

/// A pointer that differs between threads outlives a loop that they all run alike.
[[dc::kernel]] void keeps_pointer(dc::span<unsigned> x, dc::span<unsigned> y, dc::span<unsigned> z,
                                  int p) {
  int i = dc::thread_id().x;
  unsigned &chosen = static_cast<unsigned char>(i) % 2 == 1 ? y[2 * i] : x[2 * i + 1];
  if (p % 3 > 1) {
    chosen ^= 1;
  } else {
    for (int k = 0; k < p % 8; ++k)
      x[2 * i + 1] ^= 1;
    chosen -= 1;
  }
  dc::atomic_xor(z[0], static_cast<unsigned>(p < -1 ? i / p : 3));
}

/// Each thread's result depends only on how long it stays in the loop.
[[dc::kernel]] void keeps_result(dc::span<int> out, int p) {
  int t = dc::thread_idx().x, trips = 0, value = 1;
  do
    value = value * 3 + p;
  while (++trips < t % 5);
  out[t] = 1;
  dc::barrier();
  out[t] += out[t];
  dc::barrier();
  out[t] = value * 100 + trips;
}
