#include "runtime/support/GuardedMemory.h"

#include "runtime/support/Rounding.h"

#include <cerrno>
#include <cstdint>
#include <sys/mman.h>
#include <unistd.h>

namespace dcc {

static constexpr size_t kHugePageBytes = size_t{2} << 20;
static constexpr size_t kSmallGuardBytes = size_t{64} << 10;

void GuardedMemory::Unmap::operator()(char *start) const { munmap(start, bytes); }

Result<GuardedMemory> GuardedMemory::allocate(size_t bytes, size_t guardBytes, Pages pages) {
  size_t alignment = pages == Pages::Huge ? kHugePageBytes : getpagesize();
  size_t usable = roundUp(bytes, kPageBytes);
  size_t total = usable + alignment + 2 * roundUp(guardBytes, kPageBytes);
  void *start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED && guardBytes > kSmallGuardBytes)
    return allocate(bytes, kSmallGuardBytes, pages);
  if (start == MAP_FAILED)
    return systemError(concat("cannot allocate ", bytes, " bytes"), errno);

  GuardedMemory memory;
  memory.mapping = {static_cast<char *>(start), Unmap{total}};
  auto address = reinterpret_cast<uintptr_t>(start);
  char *first = memory.mapping.get() + (roundUp(address + guardBytes, alignment) - address);
  if (mprotect(first, usable, PROT_READ | PROT_WRITE) != 0)
    return systemError(concat("cannot allocate ", bytes, " bytes"), errno);
  if (pages == Pages::Huge)
    madvise(first, usable, MADV_HUGEPAGE);
  memory.usableBytes = {first, usable};
  return memory;
}

} // namespace dcc
