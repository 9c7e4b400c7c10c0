// The target-independent passes. Passes.td describes each.
#pragma once

#include "dialects/dotcompute/Types.h"
#include "mlir/Pass/Pass.h"
#include "passes/FloatMode.h"

namespace dcc {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"

} // namespace dcc
