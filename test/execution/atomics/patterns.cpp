#include <dotcompute/kernel.h>

#include <cstdint>

// Every operand is the same in all lanes, and each thread must still count.
[[dc::kernel]]
void tickets(dc::span<int> counters, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  out[i] = dc::atomic_add(counters[0], 1);
  dc::atomic_sub(counters[1], 2);
  dc::atomic_xor(counters[2], 5);
}

[[dc::kernel]]
void work_queue(dc::span<int> next, dc::span<int> jobs) {
  for (int job = dc::atomic_add(next[0], 1); job < jobs.size(); job = dc::atomic_add(next[0], 1))
    jobs[job] += job + 1;
}

// `view` is `cells`: an update that was put off would not show in it.
[[dc::kernel]]
void seen_through_alias(dc::span<int> cells, dc::span<const int> view, dc::span<int> out) {
  int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  dc::atomic_add(cells[i], i);
  out[i] = view[i];
  dc::atomic_store(cells[i], dc::atomic_load(cells[i]) + 1);
}

struct Summary {
  uint32_t count;
  float peak;
  int64_t total;
};

// No result is read, so each worker may keep its own bins. They do not start at zero.
[[dc::kernel]]
void summarise(dc::span<const int> keys, dc::span<const float> values, dc::span<Summary> bins,
               dc::span<int> counts, dc::span<double> lows) {
  int i = dc::thread_id().x;
  if (i >= keys.size())
    return;
  int key = keys[i];
  dc::atomic_add(bins[key].count, 1u);
  dc::atomic_max(bins[key].peak, values[i]);
  dc::atomic_sub(bins[key].total, int64_t(i) << 20);
  dc::atomic_add(counts[key], 3);
  dc::atomic_min(lows[key], double(values[i]));
}

// If `seen` is the same buffer as `counts`, a thread must read its own update back.
[[dc::kernel]]
void count_then_look(dc::span<int> counts, dc::span<int> seen, dc::span<int> out) {
  int i = dc::thread_id().x;
  dc::atomic_add(counts[0], 1);
  out[i] = dc::atomic_load(seen[0]) > 0;
}
