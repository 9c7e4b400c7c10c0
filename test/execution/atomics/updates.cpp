#include <dotcompute/kernel.h>

#include <cstdint>
#include <type_traits>

#ifndef ELEMENT
#define ELEMENT int32_t
#endif
using Element = ELEMENT;

// In the order of OPERATIONS in cases.py.
enum class Operation { Add, Sub, Min, Max, Exchange, CompareExchange, And, Or, Xor };

template <class T>
static T update(Operation operation, T &cell, T value) {
  if constexpr (std::is_integral_v<T>) {
    if (operation == Operation::And)
      return dc::atomic_and(cell, value);
    if (operation == Operation::Or)
      return dc::atomic_or(cell, value);
    if (operation == Operation::Xor)
      return dc::atomic_xor(cell, value);
  }
  switch (operation) {
  case Operation::Add:
    return dc::atomic_add(cell, value);
  case Operation::Sub:
    return dc::atomic_sub(cell, value);
  case Operation::Min:
    return dc::atomic_min(cell, value);
  case Operation::Max:
    return dc::atomic_max(cell, value);
  case Operation::Exchange:
    return dc::atomic_exchange(cell, value);
  default:
    return dc::atomic_compare_exchange(cell, T(1), value);
  }
}

// Each thread updates four cells with one value: a slot of `scattered`, `single` (the same address
// in every lane), a slot of its block's copy of `blocks`, and a slot of `unread`, whose old value it
// drops. A thread whose slot is negative does nothing.
[[dc::kernel]]
void updates(int which, dc::span<const Element> values, dc::span<const int> slots,
             dc::span<Element> scattered, dc::span<Element> single, dc::span<Element> blocks,
             dc::span<Element> unread, dc::span<Element> olds) {
  constexpr int kSlots = 5;
  auto shared = dc::shared<Element>(kSlots);
  auto operation = Operation(which);
  int i = dc::thread_id().x, t = dc::thread_idx().x, mine = kSlots * dc::block_id().x + t;
  if (t < kSlots)
    shared[t] = blocks[mine];
  dc::barrier();
  if (int slot = slots[i]; slot >= 0) {
    olds[3 * i] = update(operation, scattered[slot], values[i]);
    olds[3 * i + 1] = update(operation, single[0], values[i]);
    olds[3 * i + 2] = update(operation, shared[slot], values[i]);
    update(operation, unread[slot], values[i]);
  }
  dc::barrier();
  if (t < kSlots)
    blocks[mine] = shared[t];
}
