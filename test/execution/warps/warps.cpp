#include <dotcompute/kernel.h>

#include <cstdint>

static int rank_in_launch() {
  auto t = dc::thread_idx(), size = dc::block_dim();
  return ((dc::block_id().x * size.z + t.z) * size.y + t.y) * size.x + t.x;
}

static void exchange(int value, int source, dc::span<int> results) {
  results[0] = dc::lane_id();
  results[1] = dc::shuffle(value, 5);
  results[2] = dc::shuffle(value, source);
  results[3] = dc::shuffle_down(value, 3);
  results[4] = dc::shuffle_up(value, 17);
  results[5] = dc::shuffle_xor(value, 9);
  results[6] = int(dc::ballot(value > 0));
  results[7] = dc::warp_sum(value);
  results[8] = dc::warp_min(value);
  results[9] = dc::warp_max(value);
  results[10] = dc::warp_sum(1); // the same operand in every lane
}

// A thread of side 0 returns at once. The others meet only those that took their branch.
[[dc::kernel]]
void collectives(dc::span<const int> values, dc::span<const int> sources, dc::span<const int> sides,
                 dc::span<int> out) {
  int i = rank_in_launch();
  if (sides[i] == 0)
    return;
  if (sides[i] == 1)
    exchange(values[i], sources[i], out.subspan(11 * i, 11));
  else
    exchange(-values[i], sources[i], out.subspan(11 * i, 11));
}

template <class T>
static void combine(T value, dc::span<T> results) {
  results[0] = dc::warp_sum(value);
  results[1] = dc::warp_min(value);
  results[2] = dc::warp_max(value);
  results[3] = dc::shuffle_xor(value, 1);
}

// Each span has four elements a thread, and the first is the input.
[[dc::kernel]]
void every_type(dc::span<uint32_t> u32, dc::span<int64_t> i64, dc::span<uint64_t> u64,
                dc::span<float> f32, dc::span<double> f64) {
  int at = 4 * rank_in_launch();
  combine(u32[at], u32.subspan(at, 4));
  combine(i64[at], i64.subspan(at, 4));
  combine(u64[at], u64.subspan(at, 4));
  combine(f32[at], f32.subspan(at, 4));
  combine(f64[at], f64.subspan(at, 4));
}

[[dc::kernel]]
void in_loops(dc::span<const int> trips, dc::span<int> out) {
  int i = rank_in_launch(), met = 0, rounds = 0;
  for (int k = 0; k < trips[i]; ++k)
    met += dc::popcount(dc::ballot(true));
  while (dc::ballot(rounds < trips[i]) != 0)
    ++rounds;
  out[i] = 100 * met + rounds;
}

[[dc::kernel]]
void block_sum(dc::span<const int> values, dc::span<int> out) {
  auto sums = dc::shared<int>(32);
  auto size = dc::block_dim();
  int threads = size.x * size.y * size.z, i = rank_in_launch(), warp = i % threads / 32;
  int sum = dc::warp_sum(values[i]);
  if (dc::lane_id() == 0)
    sums[warp] = sum;
  dc::barrier();
  if (warp != 0)
    return;
  sum = dc::warp_sum(dc::lane_id() < (threads + 31) / 32 ? sums[dc::lane_id()] : 0);
  if (dc::lane_id() == 0)
    out[dc::block_id().x] = sum;
}
