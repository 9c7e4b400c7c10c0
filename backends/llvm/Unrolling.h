// The way of a kernel's `unroll` hint to LLVM's optimiser.
#pragma once

#include "backends/llvm/CodeGen.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/IR/Builders.h"

namespace dcc {

/// `function` becomes an `llvm.func`.
inline void passOnUnrolling(KernelOp kernel, mlir::Operation *function) {
  constexpr int64_t kMostCopies = 32;
  mlir::Builder b(kernel);
  if (int64_t copies = std::min(kernel.getCountHint("unroll"), kMostCopies))
    function->setAttr("passthrough", b.getArrayAttr(b.getStrArrayAttr(
                                         {kUnrollAttribute, std::to_string(copies)})));
}

} // namespace dcc
