// The passes of the CPU backend. Passes.td describes each.
#pragma once

#include "mlir/Pass/Pass.h"

namespace dcc::cpu {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "backends/cpu/Passes.h.inc"

} // namespace dcc::cpu
