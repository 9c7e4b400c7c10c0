// Finds loads or stores of neighbouring fields, such as `p[3 * i]` to `p[3 * i + 2]`.
#pragma once

#include "passes/analysis/Variation.h"

namespace dcc::cpu {

/// Interleaved accesses of one size and stride, all within one stride of each other.
struct AccessGroup {
  struct Member {
    mlir::Operation *op;
    /// In elements, from the lowest member.
    int64_t field;
  };

  /// In program order.
  llvm::SmallVector<Member, 4> members;
  /// The member at whose place all can run: the first load, or the last store.
  Member leader;
};

/// The groups of two or more among a block's own ops. Unless `spansAreApart`, a store ends the
/// groups of every span.
llvm::SmallVector<AccessGroup, 0>
findAccessGroups(mlir::Block &block, const VariationAnalysis &variation, bool spansAreApart);

} // namespace dcc::cpu
