#include <dotcompute/kernel.h>

#include <cstdint>

constexpr int kMaxBlock = 1024;

static int block_threads() { return dc::block_dim().x * dc::block_dim().y * dc::block_dim().z; }

static int rank_in_block() {
  auto t = dc::thread_idx();
  return (t.z * dc::block_dim().y + t.y) * dc::block_dim().x + t.x;
}

// The launches here are one row of blocks.
static int rank_in_launch() { return dc::block_id().x * block_threads() + rank_in_block(); }

static int neighbour() { return (rank_in_block() + 1) % block_threads(); }

// A thread's last write comes just before it returns, and the others read it after the barrier.
[[dc::kernel]]
void return_mid_loop(dc::span<const int> lives, dc::span<int> out) {
  auto s = dc::shared<int>(kMaxBlock);
  int t = rank_in_block(), i = rank_in_launch(), value = i;
  for (int round = 0; round < 6; ++round) {
    s[t] = value;
    if (round == lives[i]) {
      s[t] = -value;
      return;
    }
    dc::barrier();
    value += s[neighbour()];
    out[i] = value;
    dc::barrier();
  }
}

// The same, but threads leave by the loop's own test, and write after the loop.
[[dc::kernel]]
void leave_loop_early(dc::span<const int> lives, dc::span<int> out) {
  auto s = dc::shared<int>(kMaxBlock);
  int t = rank_in_block(), i = rank_in_launch(), value = i, round = 0;
  for (; round < lives[i] && round < 6; ++round) {
    s[t] = value;
    dc::barrier();
    value += s[neighbour()];
    out[i] = value;
    dc::barrier();
  }
  s[t] = -value;
}

// Replaces each thread's value by its neighbour's.
static int pass_along(dc::span<int> s, int value) {
  s[rank_in_block()] = value;
  dc::barrier();
  value = s[neighbour()];
  dc::barrier();
  return value;
}

static int pass_along_up_to_three(dc::span<int> s, int value, int times) {
  for (int k = 0; k < 3; ++k) {
    if (k == times)
      return value;
    value = pass_along(s, value) + 1;
  }
  return -value;
}

[[dc::kernel]]
void helper_after_return(dc::span<const bool> stays, dc::span<int> out) {
  auto s = dc::shared<int>(kMaxBlock);
  int i = rank_in_launch();
  s[rank_in_block()] = 7;
  if (!stays[i])
    return;
  out[i] = pass_along_up_to_three(s, i, dc::block_id().x);
}

// Every thread loads its own `mode`. Only at run time is it the same across a block.
[[dc::kernel]]
void uniform_at_run_time(dc::span<const int> modes, dc::span<int> out) {
  auto s = dc::shared<int>(kMaxBlock);
  int i = rank_in_launch(), mode = modes[i], value = i;
  if (mode % 2)
    value = pass_along(s, value) + 1;
  else
    value = pass_along(s, pass_along(s, 2 * value));
  for (int k = 0; k < mode; ++k) {
    if (k == 1)
      continue;
    value = pass_along(s, value + k);
    if (k + mode == 9)
      break;
  }
  switch (mode % 3) {
  case 0:
    value = pass_along(s, value);
    [[fallthrough]];
  case 1:
    value += 1000;
    break;
  default:
    value = -pass_along(s, value);
  }
  out[i] = value;
}

struct Mixed {
  int8_t small;
  double large;
  int16_t medium;
};

[[dc::kernel]]
void live_across(dc::span<const int> keys, dc::span<int> out, int rounds) {
  auto s = dc::shared<int>(kMaxBlock);
  int i = rank_in_launch(), key = keys[i], counts[5] = {};
  Mixed mixed = {int8_t(key % 100), key * 0.5, int16_t(-key)};
  bool odd = key % 2;
  int *favourite = &counts[key % 5];
  int passed = key;
  for (int round = 0; round < rounds; ++round) {
    passed = pass_along(s, passed);
    counts[passed % 5] += round + 1;
    mixed.large += passed;
    odd = odd != (passed % 3 == 0);
  }
  out[i] = *favourite + 100 * counts[2] + mixed.small + int(2 * mixed.large) + mixed.medium + odd;
}

[[dc::kernel]]
void through_a_span(dc::span<int> data) {
  int i = rank_in_launch(), first = i - rank_in_block();
  int before = data[first + neighbour()];
  dc::barrier();
  data[i] = 3 * data[i] + before;
  dc::barrier();
  int after = data[first + neighbour()], head = data[first];
  dc::barrier();
  data[i] = after - before + head;
}

[[dc::kernel]]
void several_arrays(dc::span<const int> keys, dc::span<int> out) {
  auto bytes = dc::shared<uint8_t>(kMaxBlock + 1);
  auto mixed = dc::shared<Mixed>(kMaxBlock);
  auto dynamic = dc::dynamic_shared<int64_t>();
  int t = rank_in_block(), key = keys[rank_in_launch()];
  bytes[t] = uint8_t(key);
  mixed[t] = {int8_t(key % 100), key * 2.0, int16_t(-key)};
  dynamic[dynamic.size() - 1 - t] = int64_t(key) << 32;
  dc::barrier();
  Mixed next = mixed[neighbour()];
  out[rank_in_launch()] =
      bytes[neighbour()] + next.small + int(next.large) + next.medium + int(dynamic[t] >> 32);
}

[[dc::kernel]]
void transpose(dc::span<const float> in, dc::span<float> out, int width, int height) {
  auto tile = dc::dynamic_shared<float>();
  auto size = dc::block_dim(), t = dc::thread_idx(), at = dc::thread_id();
  if (at.x < width && at.y < height)
    tile[t.y * size.x + t.x] = in[at.y * width + at.x];
  dc::barrier();
  int column = rank_in_block() / size.y, row = rank_in_block() % size.y;
  int x = at.x - t.x + column, y = at.y - t.y + row;
  if (x < width && y < height)
    out[x * height + y] = tile[row * size.x + column];
}

// After the barrier, the two locals are reached only through the pointer.
[[dc::kernel]]
void pointer_to_local(dc::span<const int> keys, dc::span<int> out) {
  int i = dc::block_id().x * dc::block_dim().x + dc::thread_idx().x;
  int first = keys[i], second = -keys[i];
  int *chosen = &first, *other = &second;
  for (int k = 0; k < keys[i] % 4; ++k) {
    int *held = chosen;
    chosen = other;
    other = held;
  }
  dc::barrier();
  out[i] = *chosen;
}

// Threads meet at two different barriers, as CUDA's hardware lets them.
[[dc::kernel]]
void barrier_on_each_side(dc::span<const int> keys, dc::span<int> out) {
  auto s = dc::shared<int>(1024);
  int i = dc::thread_id().x, t = dc::thread_idx().x, next = (t + 1) % dc::block_dim().x;
  if (keys[i] % 2 == 0) {
    s[t] = keys[i];
    dc::barrier();
    out[i] = s[next];
  } else {
    s[t] = -keys[i];
    dc::barrier();
    out[i] = 2 * s[next];
  }
}
