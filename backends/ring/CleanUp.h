// The passes that the ring passes run on a kernel that they change.
#pragma once

#include "backends/portable/Passes.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Pass/PassManager.h"
#include "passes/Passes.h"
#include "passes/Pipeline.h"

namespace dcc::ring {

/// Makes values of variables. If it `flattens`, each address first becomes a root plus offsets.
inline mlir::OpPassManager createCleanUp(bool flattens = false) {
  mlir::OpPassManager pm(KernelOp::getOperationName());
  if (flattens)
    pm.addPass(portable::createFlattenPointersPass({.wideOffsets = true}));
  pm.addPass(createPromoteLocalsPass());
  addCleanUpPasses(pm);
  return pm;
}

} // namespace dcc::ring
