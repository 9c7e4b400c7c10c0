// Runs a random kernel that the host compiler has built, with a fiber for each thread.
//
//   reference LIBRARY KERNEL WIDTH HEIGHT BLOCK_WIDTH BLOCK_HEIGHT N P Q FILE...
//
// Each file holds the bytes of one span, and is changed in place.
#include "test/fuzz/host/dotcompute/kernel.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <functional>
#include <memory>
#include <string>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

struct Cell {
  int16_t a;
  uint8_t b;
  int8_t c;
  uint32_t d;
  int64_t e;
};

namespace {

using dc::span;
using Kernel = void(span<const int32_t>, span<const uint8_t>, span<const int64_t>, span<const Cell>,
                    span<uint32_t>, span<uint32_t>, span<uint16_t>, span<Cell>, span<uint32_t>,
                    span<uint64_t>, int, int, int64_t);

constexpr int kFirstFile = 10, kFiles = 10, kWarp = 32;
constexpr size_t kStackBytes = 1 << 16;

struct Fiber {
  ucontext_t context;
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
  bool hasReturned = false;
};

std::function<void()> body;
dc::Index block, blockSize;
std::vector<Fiber> fibers;
std::vector<uint64_t> given;
ucontext_t scheduler;
int current;

/// Converts to a span of any type.
struct MappedFile {
  const char *path;

  template <typename T>
  operator span<T>() const {
    int file = open(path, O_RDWR);
    off_t size = lseek(file, 0, SEEK_END);
    void *bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED)
      dc::fail("cannot map a span's file");
    close(file);
    return {static_cast<T *>(bytes), int(size / sizeof(T))};
  }
};

void runThread() {
  body();
  fibers[current].hasReturned = true;
}

/// Each round takes every thread that is left to its next barrier.
void runBlock() {
  for (Fiber &fiber : fibers) {
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.get(), .ss_flags = 0, .ss_size = kStackBytes};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, runThread, 0);
    fiber.hasReturned = false;
  }
  while (!std::ranges::all_of(fibers, &Fiber::hasReturned))
    for (current = 0; current < std::ssize(fibers); ++current)
      if (!fibers[current].hasReturned)
        swapcontext(&scheduler, &fibers[current].context);
}

} // namespace

dc::Index dc::block_id() { return block; }
dc::Index dc::block_dim() { return blockSize; }
dc::Index dc::thread_idx() { return {current % blockSize.x, current / blockSize.x, 0}; }
dc::Index dc::thread_id() {
  return {block.x * blockSize.x + thread_idx().x, block.y * blockSize.y + thread_idx().y, 0};
}

void dc::barrier() { swapcontext(&fibers[current].context, &scheduler); }

dc::Warp dc::gather(uint64_t value) {
  barrier();
  given[current] = value;
  barrier();
  int first = current / kWarp * kWarp;
  return {&given[first], std::min(kWarp, int(given.size()) - first), current - first};
}

void dc::fail(const char *why) {
  std::fprintf(stderr, "reference: %s\n", why);
  std::_Exit(1);
}

int main(int count, char **words) {
  if (count != kFirstFile + kFiles)
    dc::fail("wrong number of arguments");
  void *library = dlopen(words[1], RTLD_NOW);
  auto *kernel = reinterpret_cast<Kernel *>(library ? dlsym(library, words[2]) : nullptr);
  if (!kernel)
    dc::fail(dlerror());
  auto number = [&](int index) { return std::stoi(words[index]); };
  auto bind = [&](int index, auto &...spans) { ((spans = MappedFile{words[index++]}), ...); };
  span<const int32_t> ints;
  span<const uint8_t> bytes;
  span<const int64_t> longs;
  span<const Cell> cells;
  span<uint32_t> x, y, totals;
  span<uint16_t> z;
  span<Cell> kept;
  span<uint64_t> out;
  bind(kFirstFile, ints, bytes, longs, cells, x, y, z, kept, totals, out);
  if (std::string(words[kFirstFile + 4]) == words[kFirstFile + 5])
    y = x;
  body = [&, n = number(7), p = number(8), q = std::stoll(words[9])] {
    kernel(ints, bytes, longs, cells, x, y, z, kept, totals, out, n, p, q);
  };

  blockSize = {number(5), number(6), 1};
  fibers.resize(blockSize.x * blockSize.y);
  given.resize(fibers.size());
  for (block.y = 0; block.y < number(4) / blockSize.y; ++block.y)
    for (block.x = 0; block.x < number(3) / blockSize.x; ++block.x)
      runBlock();
}
