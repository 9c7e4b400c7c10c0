// Hints: what the command line and a kernel's attributes ask of the optimiser.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "mlir/Pass/Pass.h"

namespace dcc {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/hints/Passes.h.inc"

/// A hint that is a count, 1 if set.
inline constexpr char kNoUnrollingHint[] = "no_unrolling";

/// Whether `name`, of `dc::optimization`, is in the kernel's `optimize` hint.
bool asksFor(KernelOp kernel, llvm::StringRef name);

} // namespace dcc
