// A compiled module in memory: what its kernels take, and their code for each backend.
#pragma once

#include "runtime/module/DataType.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dcc::runtime {

/// A size along x, y and z.
using Extent = std::array<int64_t, 3>;

inline int64_t volumeOf(const Extent &extent) { return extent[0] * extent[1] * extent[2]; }

struct Parameter {
  std::string name;
  /// Of the value, or of the span's elements.
  DataType type;
  bool isSpan = false;
  bool readOnly = true;
  /// If not 0, this is a `__local` pointer of OpenCL C, to elements of this size. Its value is
  /// their number, an `int32_t`. Such arrays follow each other in dynamic shared memory, at
  /// multiples of 16.
  int64_t localElementBytes = 0;

  bool operator==(const Parameter &other) const = default;
};

/// A set of threads; each contains the one before.
enum class Scope : uint8_t { Warp, Block, Grid, System };

enum class RingMode : uint8_t { Persistent, EventDriven };
enum class RingProcessing : uint8_t { Sequential, Parallel, Hybrid };
enum class RingStrategy : uint8_t { SharedMemory, AtomicQueue, PeerToPeer, Nccl };

/// What a ring kernel has beyond the step that `runtime/abi/ring_abi.h` describes.
struct RingTraits {
  static constexpr int64_t kMaxCapacity = 1 << 26;

  std::string id;
  std::string domain;
  RingMode mode;
  RingProcessing processing;
  RingStrategy strategy;
  int64_t capacity;
  int64_t batch;
  /// The indices of the parameters that are its queues.
  size_t incoming;
  std::optional<size_t> outgoing;
  int64_t frameBytes;
  /// Such a kernel can tell how much room its window has.
  bool triesEnqueue;

  bool isQueue(size_t parameter) const { return parameter == incoming || parameter == outgoing; }
  bool operator==(const RingTraits &other) const = default;
};

struct Kernel {
  /// Qualified, as `image::blur`.
  std::string name;
  std::vector<Parameter> parameters;
  std::optional<Extent> declaredBlock;
  /// Whether it reads any index along x, y and z.
  std::array<bool, 3> readsAxis = {};
  /// Whether its results can depend on how threads are grouped into blocks.
  bool observesBlock = false;
  int64_t staticSharedBytes = 0;
  bool usesDynamicShared = false;
  /// The dynamic shared memory of a launch that gives no size.
  std::optional<int64_t> defaultSharedBytes = {};
  /// The threads that its barriers expect; 0 if any number will do.
  int64_t barrierCapacity = 0;
  /// As declared: the scope of a barrier that names none.
  Scope barrierScope = Scope::Block;
  /// Beyond a block, all blocks of a launch must be resident together.
  Scope widestBarrier = Scope::Block;
  bool prints = false;
  std::optional<RingTraits> ring = {};
  /// As in OpenCL, a launch that gives no block gets one that divides it, and so is not rounded up.
  bool blockDividesLaunch = false;

  bool operator==(const Kernel &other) const = default;
};

/// What one backend's driver needs to know about a kernel in an image.
struct Entry {
  std::string symbol;
  /// The backend's ABI header has the names.
  std::map<std::string, int64_t, std::less<>> values = {};

  /// Zero if absent.
  int64_t operator[](std::string_view name) const {
    auto found = values.find(name);
    return found == values.end() ? 0 : found->second;
  }

  bool operator==(const Entry &other) const = default;
};

/// Code for one backend.
struct Image {
  std::string backend;
  /// An LLVM target triple, or as the backend's ABI header has it.
  std::string target;
  /// What the device must have, in the backend's own spelling.
  std::vector<std::string> features;
  /// The names of the kernels that it holds.
  std::vector<std::string> kernels;
  std::string bytes;
  /// By the kernel's name. The CPU needs none.
  std::map<std::string, Entry, std::less<>> entries = {};

  bool operator==(const Image &other) const = default;
};

struct Module {
  std::vector<Kernel> kernels;
  std::vector<Image> images;

  bool operator==(const Module &other) const = default;
};

} // namespace dcc::runtime
