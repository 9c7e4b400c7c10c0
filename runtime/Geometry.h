// Which threads a launch runs. The answer is the same on every backend.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

namespace dcc::runtime {

inline constexpr int kWarpThreads = 32;
inline constexpr int64_t kMaxThreadsPerBlock = 1024;
inline constexpr int64_t kMaxThreadsPerLaunch = int64_t{1} << 40;

class GroupMember;

struct LaunchRequest {
  /// Along one, two or three axes.
  std::vector<int64_t> threads;
  /// Likewise; empty if the caller gives none.
  std::vector<int64_t> block = {};
  std::optional<int64_t> dynamicSharedBytes = {};
  /// Its place in a launch group. With none, the launch is a group of one.
  GroupMember *member = nullptr;
  /// It runs again and again for a long time, and nothing else runs on its `Device`.
  bool isResident = false;
};

struct Geometry {
  Extent block;
  /// In blocks.
  Extent grid;
  /// The kernel cannot tell its blocks apart, so `block` is one thread, and the driver may group
  /// threads as it likes.
  bool ungrouped;
  int64_t dynamicSharedBytes;
  /// As requested. `Program::prepare` sees to it that the member leaves when a run ends.
  GroupMember *member = nullptr;
  bool isResident = false;

  Extent threads() const { return {block[0] * grid[0], block[1] * grid[1], block[2] * grid[2]}; }
  bool operator==(const Geometry &other) const = default;
};

/// Chooses the block, rounds the launch up to whole blocks, and checks the limits.
Result<Geometry> resolveGeometry(const Kernel &kernel, const LaunchRequest &request);

} // namespace dcc::runtime
