#include "tools/launch/Buffer.h"

#include "runtime/support/Rounding.h"

#include <algorithm>

namespace dcc::launch {

static constexpr size_t kMinAlignment = 64;
static constexpr size_t kMaxGuardBytes = size_t{1} << 39;
static constexpr size_t kHugePagesFromBytes = size_t{4} << 20;
static constexpr size_t kStaggerFromBytes = size_t{1} << 20;
static constexpr size_t kStaggerBytes = 9 * kMinAlignment;
static constexpr int kFirstCanary = 0xa5;

Result<Buffer> Buffer::allocate(const runtime::DataType &element, int64_t count, int ordinal) {
  size_t bytes = element.size * count;
  size_t guardBytes = std::min(static_cast<size_t>(element.size) << 31, kMaxGuardBytes);
  // A buffer ends as near to its guard as its alignment allows. Large ones of equal size would then
  // compete for the same cache sets, so they are staggered.
  size_t stagger = bytes < kStaggerFromBytes ? 0 : ordinal * kStaggerBytes % kPageBytes;
  size_t padded = roundUp(bytes + stagger, std::max<size_t>(kMinAlignment, element.alignment));
  auto pages =
      bytes < kHugePagesFromBytes ? GuardedMemory::Pages::Small : GuardedMemory::Pages::Huge;

  Buffer buffer;
  buffer.memory = DCC_TRY(GuardedMemory::allocate(padded, guardBytes, pages));
  std::span<char> all = buffer.memory.usable();
  buffer.data = all.last(padded).first(bytes);
  // Each buffer has its own canary, so that a copy from one padding to another shows.
  buffer.canary = static_cast<char>(kFirstCanary + ordinal % 64);
  std::fill(all.data(), buffer.data.data(), buffer.canary);
  std::fill(buffer.data.data() + bytes, all.data() + all.size(), buffer.canary);
  return buffer;
}

std::optional<int64_t> Buffer::offsetOf(const char *address) const {
  if (!memory.reserves(address))
    return std::nullopt;
  return address - data.data();
}

const char *Buffer::findStrayWrite() const {
  std::span<char> all = memory.usable();
  std::span<char> before(all.data(), data.data());
  for (std::span<char> padding : {all.subspan(before.size() + data.size()), before})
    for (const char &byte : padding)
      if (byte != canary)
        return &byte;
  return nullptr;
}

} // namespace dcc::launch
