// Device memory, which is the heap; and registered host memory, which keeps its address.

#include "test/cuda/driver/Machine.h"

#include <bit>
#include <cstring>
#include <new>

namespace dcc::runtime::cuda {

static constexpr std::align_val_t kAlignment{256};
static constexpr int kGarbage = 0xcd;
static constexpr uintptr_t kPageBytes = 4096;

static void requireAllocated(CUdeviceptr address, size_t bytes) {
  auto after = current().allocations.upper_bound(address);
  require(after != current().allocations.begin() &&
              address + bytes <= std::prev(after)->first + std::prev(after)->second,
          "a copy must lie within one allocation");
}

static bool sharePage(const char *first, size_t firstBytes, const char *second,
                      size_t secondBytes) {
  auto pageOf = [](const char *address) {
    return reinterpret_cast<uintptr_t>(address) / kPageBytes;
  };
  return pageOf(first) <= pageOf(second + secondBytes - 1) &&
         pageOf(second) <= pageOf(first + firstBytes - 1);
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  return call(__func__, Needs::Context, concat(bytes), [&] {
    require(bytes > 0, "the size must not be 0");
    size_t total = bytes;
    for (const auto &[start, size] : current().allocations)
      total += size;
    if (total > kMemoryBytes)
      throw Refusal{CUDA_ERROR_OUT_OF_MEMORY};
    *address =
        std::bit_cast<CUdeviceptr>(std::memset(operator new(bytes, kAlignment), kGarbage, bytes));
    current().allocations[*address] = bytes;
  });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  awaitRunningWork();
  return call(__func__, Needs::ContextToRelease, "", [&] {
    requireIdleStreams();
    require(current().allocations.erase(address) == 1, "the address must start an allocation");
    operator delete(std::bit_cast<void *>(address), kAlignment);
  });
}

static void enqueueCopy(CUstream stream, void *to, const void *from, size_t bytes) {
  locate(stream).add([=] {
    std::memcpy(to, from, bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return call(__func__, Needs::Context, concat(bytes), [&] {
    requireAllocated(to, bytes);
    enqueueCopy(stream, std::bit_cast<void *>(to), from, bytes);
  });
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return call(__func__, Needs::Context, concat(bytes), [&] {
    requireAllocated(from, bytes);
    enqueueCopy(stream, to, std::bit_cast<void *>(from), bytes);
  });
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return call(__func__, Needs::Context, concat(bytes), [&] {
    requireAllocated(to, bytes);
    requireAllocated(from, bytes);
    enqueueCopy(stream, std::bit_cast<void *>(to), std::bit_cast<void *>(from), bytes);
  });
}

CUresult cuMemHostRegister_v2(void *address, size_t bytes, unsigned flags) {
  return call(__func__, Needs::Context, concat(bytes, " flags=", flags), [&] {
    auto *start = static_cast<char *>(address);
    require(start && bytes > 0, "the range must not be empty");
    for (const auto &[other, registration] : machine().registrations)
      require(!sharePage(start, bytes, other, registration.bytes),
              "a page must be registered only once", CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    machine().registrations[start] = {&current(), bytes, flags};
  });
}

CUresult cuMemHostUnregister(void *address) {
  return call(__func__, Needs::ContextToRelease, "", [&] {
    require(machine().registrations.erase(static_cast<char *>(address)) == 1,
            "the address must start a registration", CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  });
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *mapped, void *address, unsigned flags) {
  return call(__func__, Needs::Context, "", [&] {
    require(flags == 0, "the flags must be 0");
    auto found = machine().registrations.find(static_cast<char *>(address));
    require(found != machine().registrations.end() && found->second.isMappedIn(current()),
            "the address must start a registration that is mapped in this context");
    *mapped = std::bit_cast<CUdeviceptr>(address);
  });
}

} // namespace dcc::runtime::cuda
