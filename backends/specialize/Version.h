// A copy of a kernel that is faster, and right only for some launches.
#pragma once

#include "dialects/dotcompute/Ops.h"

#include <array>

namespace dcc::specialize {

using Triple = std::array<int32_t, 3>;

/// On a load or store: the alignment of its address, where that is more than its size.
inline constexpr llvm::StringLiteral kAlignmentAttr = "dotcompute.alignment";

// Hints that overrule the plan. Each is a count.
inline constexpr std::array<llvm::StringLiteral, 2> kCoarsenHints = {"coarsen_x", "coarsen_y"};
/// Coarsens even a launch that is too small to gain by it.
inline constexpr llvm::StringLiteral kAlwaysHint = "coarsen_always";
/// The block that the merged threads run in.
inline constexpr std::array<llvm::StringLiteral, 2> kGroupHints = {"group_x", "group_y"};

inline constexpr int32_t kMaxFactor = 16;

struct Coarsening {
  /// The threads or blocks that become one, along each axis. The last is 1.
  Triple factors = {1, 1, 1};
  /// How far apart the merged threads are along x: 1, or a warp.
  int32_t spacing = 1;
  /// Whether threads loop over the work, so that the launch may have any number of them.
  bool strides = false;
  /// Whether merged rows are run by the first of them, and not packed at the start of the launch.
  bool keepsRows = false;

  [[nodiscard]] int32_t getCopies() const { return factors[0] * factors[1]; }
};

struct Version {
  enum class Merged : uint8_t { Nothing, Threads, Blocks };

  Coarsening coarsening;
  /// What `dc-coarsen` has merged. With threads, the last three parameters are the launch's size.
  Merged merged = Merged::Nothing;
  /// The block for merged threads; if zero, any.
  Triple group = {};
  /// It pays only if each multiprocessor still gets this many threads.
  int32_t minThreads = 0;
  /// The block that the launch must have; if zero, any.
  Triple block = {};
  /// The `i32` parameters that must be multiples of the factor along x.
  llvm::SmallVector<int32_t> multiples = {};

  /// Nothing for a kernel that serves every launch.
  static std::optional<Version> of(KernelOp kernel);
  static void removeFrom(KernelOp kernel);
  void setOn(KernelOp kernel) const;
};

} // namespace dcc::specialize
