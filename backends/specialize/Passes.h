// The passes that make faster versions of a kernel, each for launches that allow it.
#pragma once

#include "mlir/Pass/Pass.h"

namespace dcc::specialize {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "backends/specialize/Passes.h.inc"

/// Adds versions beside each kernel of a module. `reassociates` lets float atomics be regrouped.
void addVersionPasses(mlir::OpPassManager &pm, bool reassociates);

} // namespace dcc::specialize
