// Runs one block of a kernel at compile time, on sample parameters and unknown memory.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/rehearsal/Lanes.h"

#include <array>

namespace dcc::rehearsal {

struct Sample {
  /// Values for the integer parameters, each another, and for the lengths of the spans.
  enum Inputs : uint8_t {
    /// Large powers of two, as a stride or a width may have to be.
    Powers,
    /// One less than those, as a mask may have to be.
    Masks,
    /// Multiples of the block's width, as a count of shared elements may have to be.
    Blocks,
    /// All the same, and a little less than the block's width.
    Ragged
  };

  std::array<int32_t, 3> block;
  Inputs inputs = Powers;
  /// If set, the block is the second along this axis; else the first. Each axis has `kGrid`.
  std::optional<Axis> shiftedAlong = {};

  static constexpr int32_t kGrid = 16;

  [[nodiscard]] int32_t getThreads() const { return block[0] * block[1] * block[2]; }
  [[nodiscard]] std::array<int32_t, 3> getThreadIdx(int32_t thread) const {
    return {thread % block[0], thread / block[0] % block[1], thread / block[0] / block[1]};
  }
};

/// How a thread has got to the op that is running. Both sides of a branch run if its condition is
/// unknown.
struct Path {
  bool isActive = true;
  /// A hash of the unknown conditions on the way, where threads may differ; zero if none.
  uint64_t doubt = 0;
  bool operator==(const Path &) const = default;
};

/// A branch or loop that is running, and the paths in it.
struct Frame {
  mlir::Operation *op;
  llvm::SmallVector<Path, 0> paths;
};

/// The block, at one op.
struct State {
  enum Life : uint8_t {
    Running,
    /// The rehearsal took it past a `return` whose condition it does not know.
    MayHaveReturned,
    Returned
  };

  /// Outermost first. The first is the kernel.
  llvm::SmallVector<Frame, 0> frames;
  llvm::SmallVector<Life, 0> lives;
  /// A hash of the unknown conditions on the way that all threads agree on; zero if none.
  uint64_t guess = 0;

  [[nodiscard]] const Path &getPath(size_t thread) const { return frames.back().paths[thread]; }
  [[nodiscard]] bool mayRun(size_t thread) const {
    return getPath(thread).isActive && lives[thread] != Returned;
  }
  /// Whether the thread runs the op whenever the guess is right.
  [[nodiscard]] bool surelyRuns(size_t thread) const {
    return getPath(thread) == Path() && lives[thread] == Running;
  }
};

/// Each method returns whether the rehearsal should go on.
class Observer {
public:
  virtual ~Observer() = default;
  virtual bool seeBarrier(mlir::Operation *barrier, const State &state) = 0;
  /// A load, store or atomic. `stored` is null unless it is a store.
  virtual bool seeAccess(mlir::Operation *op, const Lanes &addresses, const Lanes *stored,
                         const State &state) {
    return true;
  }
  virtual bool seeLoop(mlir::Operation *loop) { return true; }
  /// The rehearsal leaves a loop before its end, and may so miss a barrier.
  virtual void seeSkippedBarrier() {}
  /// The block has run to the kernel's end, with no barrier missed.
  virtual void seeEnd(const State &state) {}
};

/// Whether the sample suits the kernel: no thread is seen to fault, or to leave a shared array.
/// Long loops are cut short, and a long kernel is not run to its end.
[[nodiscard]] bool rehearse(KernelOp kernel, const Sample &sample, Observer &observer);

/// The blocks that a launch may well have, largest first: the declared one, or the default and then
/// smaller ones.
llvm::SmallVector<std::array<int32_t, 3>> getPlausibleBlocks(KernelOp kernel);

/// The first axis along which the kernel tells its blocks apart.
std::optional<Axis> findAxisOfBlocks(KernelOp kernel);

/// The threads in a run that a barrier joins, or zero for a named barrier. A grid counts as a
/// block.
int32_t getThreadsJoined(mlir::Operation *barrier);

/// Whether `op` is a barrier for more than one block.
bool joinsGrid(mlir::Operation *op);

/// The scope of a `barrier` op, its own or its kernel's.
Scope getScope(BarrierOp barrier);

} // namespace dcc::rehearsal
