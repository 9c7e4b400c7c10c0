#pragma once

#include "runtime/module/DataType.h"
#include "runtime/support/GuardedMemory.h"

#include <optional>

namespace dcc::launch {

/// Zeroed memory for an argument, placed so that an access out of bounds is noticed. Around it lies
/// less than a page of padding, filled with a canary; and around that, as far as any `int` index
/// reaches, memory that faults.
class Buffer {
public:
  /// `ordinal` tells the buffers of one launch apart.
  static Result<Buffer> allocate(const runtime::DataType &element, int64_t count, int ordinal);

  std::span<char> bytes() const { return data; }

  /// The distance from the first byte to `address`, if that lies in this buffer's guards.
  std::optional<int64_t> offsetOf(const char *address) const;

  /// A byte of the padding that has been written, or null.
  const char *findStrayWrite() const;

private:
  GuardedMemory memory;
  std::span<char> data;
  char canary = 0;
};

} // namespace dcc::launch
