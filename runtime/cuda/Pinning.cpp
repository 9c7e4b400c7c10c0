#include "runtime/cuda/Pinning.h"

#include "runtime/support/GuardedMemory.h"
#include "runtime/support/Rounding.h"

#include <mutex>

namespace dcc::runtime::cuda {
namespace {

struct Registration {
  Owned<void *> pages;
  char *end;
  int users = 0;
};

std::mutex registryMutex;
/// By the first page. No two overlap.
std::map<char *, Registration> registry;

/// The registration that holds `page`. A new one reaches to `end`, or to the next that exists.
Result<decltype(registry)::iterator> findOrRegister(const SharedContext &context, char *page,
                                                    char *end) {
  auto next = registry.upper_bound(page);
  if (next != registry.begin() && std::prev(next)->second.end > page)
    return std::prev(next);
  if (next != registry.end())
    end = std::min(end, next->first);
  DCC_TRY(api().cuMemHostRegister(page, end - page,
                                  CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
  return registry.emplace_hint(next, page,
                               Registration{{context, page, api().cuMemHostUnregister}, end});
}

} // namespace

Result<Pin> Pin::create(const SharedContext &context, std::span<char> bytes) {
  char *page = bytes.data() - reinterpret_cast<uintptr_t>(bytes.data()) % kPageBytes;
  char *end = page + roundUp(bytes.data() + bytes.size() - page, kPageBytes);
  Pin pin;
  while (page < end) {
    std::lock_guard lock(registryMutex);
    auto &[start, registration] = *DCC_TRY(findOrRegister(context, page, end));
    ++registration.users;
    pin.used.push_back(start);
    page = registration.end;

    CUdeviceptr mapped = 0;
    DCC_TRY(api().cuMemHostGetDevicePointer(&mapped, start, 0));
    CUdeviceptr first = mapped + (bytes.data() - start);
    if (pin.used.size() > 1 && first != pin.first)
      return Error{ErrorCode::Unsupported,
                   concat(context->gpu.name, " cannot map a span in one piece, as it shares only "
                                             "some of its pages with other spans"),
                   "give each span of a launch group pages of its own"};
    pin.first = first;
  }
  return pin;
}

Pin::~Pin() {
  std::lock_guard lock(registryMutex);
  for (char *start : used)
    if (--registry.at(start).users == 0)
      registry.erase(start);
}

} // namespace dcc::runtime::cuda
