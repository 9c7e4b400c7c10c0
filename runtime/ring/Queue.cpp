#include "runtime/ring/Queue.h"

#include <bit>
#include <cstring>

namespace dcc::runtime::ring {

static constexpr int64_t kMaxQueueBytes = int64_t{1} << 31;
/// How much of the next batch is fetched while the caller works on this one.
static constexpr int64_t kReadAheadBytes = 4 << 10;

/// Takes a counter's line from the other end during the copy, and not after it.
static void prepareToStore(uint64_t &counter) {
#ifdef __x86_64__
  // The built-in gives a prefetch for reading, unless the whole file may use this instruction.
  asm volatile("prefetchw %0" : : "m"(counter));
#else
  __builtin_prefetch(&counter, /*rw=*/1);
#endif
}

static int64_t countSlots(int64_t capacity) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(capacity)));
}

/// They have the first page, and the slots the rest.
static abi::RingCounters &countersIn(const GuardedMemory &memory) {
  return *reinterpret_cast<abi::RingCounters *>(memory.usable().data());
}

Result<std::shared_ptr<Queue>> Queue::create(const DataType &type, int64_t capacity) {
  if (capacity < 1 || capacity > RingTraits::kMaxCapacity)
    return Error{ErrorCode::Usage, concat("a queue holds 1 to ", RingTraits::kMaxCapacity,
                                          " messages, not ", capacity)};
  int64_t bytes = countSlots(capacity) * type.size;
  if (bytes > kMaxQueueBytes)
    return Error{ErrorCode::LimitExceeded,
                 concat("a queue of ", capacity, " messages of ", type.size, " bytes takes ", bytes,
                        " bytes, but the limit is 2 GiB"),
                 "give it a smaller capacity"};
  return std::make_shared<Queue>(type, capacity,
                                 DCC_TRY(GuardedMemory::allocate(kPageBytes + bytes, kPageBytes,
                                                                 GuardedMemory::Pages::Small)));
}

Queue::Queue(DataType type, int64_t capacity, GuardedMemory memory)
    : producers(countersIn(memory).tail, countersIn(memory).head, capacity),
      consumers(countersIn(memory).head, countersIn(memory).tail, 0), type(std::move(type)),
      capacity(capacity), slotCount(countSlots(capacity)), counters(countersIn(memory)),
      slots(memory.usable().subspan(kPageBytes, slotCount * this->type.size)),
      memory(std::move(memory)) {}

int64_t Queue::size() const {
  uint64_t first = head();
  return std::min(static_cast<int64_t>(tail() - first), capacity);
}

std::array<std::span<char>, 2> Queue::runsAt(uint64_t position, int64_t count) const {
  char *start = slotAt(position);
  size_t bytes = count * type.size;
  size_t first = std::min<size_t>(bytes, slots.data() + slots.size() - start);
  return {std::span(start, first), slots.first(bytes - first)};
}

int64_t Queue::push(const char *messages, int64_t count) {
  Gate::Claim claim = producers.enter(count);
  if (claim.count == 0)
    return 0;
  auto [first, second] = runsAt(claim.first, claim.count);
  prepareToStore(counters.tail);
  std::memcpy(first.data(), messages, first.size());
  if (!second.empty())
    std::memcpy(second.data(), messages + first.size(), second.size());
  producers.leave();
  if (consumerRoom)
    consumerRoom->wakeAll();
  return claim.count;
}

int64_t Queue::pop(char *messages, int64_t count) {
  Gate::Claim claim = consumers.enter(count);
  if (claim.count == 0)
    return 0;
  auto [first, second] = runsAt(claim.first, claim.count);
  prepareToStore(counters.head);
  std::memcpy(messages, first.data(), first.size());
  if (!second.empty())
    std::memcpy(messages + first.size(), second.data(), second.size());
  if (int64_t more = std::min(claim.count, consumers.countAfter(claim)); more > 1)
    for (std::span<char> run :
         runsAt(claim.first + claim.count, std::min(more, kReadAheadBytes / type.size)))
      for (size_t offset = 0; offset < run.size(); offset += kCacheLineBytes)
        __builtin_prefetch(&run[offset]);
  consumers.leave();
  if (producerRoom)
    producerRoom->wakeAll();
  return claim.count;
}

Argument Queue::passSlots() const {
  if (deviceSlots)
    return {deviceSlots.get(), slotCount, Placement::OnDevice};
  return {slots.data(), slotCount, Placement::Mapped};
}

Argument Queue::passCounters() const {
  return {&counters, sizeof counters / sizeof(uint64_t), Placement::Mapped};
}

} // namespace dcc::runtime::ring
