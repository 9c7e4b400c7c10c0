// The faster versions of a kernel, and which launches they can serve.
#pragma once

#include "runtime/cuda/Plan.h"

namespace dcc::runtime::cuda {

struct Version {
  Plan plan;
  /// What the entry reads as the grid.
  Extent seenGrid;
  /// Each is a parameter's index, and what its value must be a multiple of.
  std::vector<std::pair<size_t, int64_t>> multiples = {};

  /// Whether the scalars allow it. The spans must be aligned too.
  bool takes(std::span<const Argument> arguments) const;
};

/// Those that suit a launch whose spans do not overlap, best first. `general` is its plan without.
Result<std::vector<Version>> planVersions(Code &code, const Kernel &kernel,
                                          const Geometry &geometry, const Plan &general);

} // namespace dcc::runtime::cuda
