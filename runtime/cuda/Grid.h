// How a launch's threads become the blocks and grids that a GPU takes.
#pragma once

#include "runtime/Geometry.h"

namespace dcc::runtime::cuda {

/// Whether the kernel's code ignores threads beyond the launch, and so runs in any block.
inline bool mayRegroup(const Kernel &kernel) {
  return !kernel.declaredBlock && !kernel.observesBlock;
}

/// A block for a kernel that may be regrouped: at most `maxThreads`, and little wider than the
/// launch.
Extent chooseBlock(const Kernel &kernel, const Extent &threads, int maxThreads,
                   const Extent &maxBlock);

/// One call of `cuLaunchKernel`.
struct Slice {
  Extent firstBlock;
  Extent blocks;
};

/// The blocks that cover `threads`.
Extent coverWith(const Extent &block, const Extent &threads);

/// Cuts `grid` into pieces of at most `maxGrid`. An empty grid has none.
std::vector<Slice> sliceGrid(const Extent &grid, const Extent &maxGrid);

} // namespace dcc::runtime::cuda
