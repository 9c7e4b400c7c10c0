#pragma once

#include "runtime/support/Status.h"

#include <cstddef>
#include <memory>
#include <span>

namespace dcc {

inline constexpr size_t kPageBytes = 4096;

/// Zeroed pages that come on demand, between two ranges that fault on any access.
class GuardedMemory {
public:
  enum class Pages { Small, Huge };

  /// Rounds `bytes` up to whole pages. The guards shrink if address space is short.
  static Result<GuardedMemory> allocate(size_t bytes, size_t guardBytes, Pages pages);

  std::span<char> usable() const { return usableBytes; }

  /// Whether `address` is in the usable pages or in a guard.
  bool reserves(const char *address) const {
    return address >= mapping.get() && address < mapping.get() + mapping.get_deleter().bytes;
  }

private:
  struct Unmap {
    size_t bytes;
    void operator()(char *start) const;
  };

  std::unique_ptr<char, Unmap> mapping{nullptr, Unmap{0}};
  std::span<char> usableBytes;
};

} // namespace dcc
