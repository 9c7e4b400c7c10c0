// What -Rpass=vectorize says.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/Variation.h"

namespace dcc::cpu {

void remark(mlir::Operation *op, const llvm::Twine &message);

/// Names each access and operation that is no plain vector instruction, or would be none if the
/// kernel were `vectorised`, with the reason.
void remarkOnAccesses(KernelOp kernel, const VariationAnalysis &variation, bool vectorised);

} // namespace dcc::cpu
