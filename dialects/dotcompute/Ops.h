// The ops of the dotcompute dialect.
#pragma once

#include "dialects/dotcompute/Types.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace dcc {

/// The set of a warp's lanes that are running together.
struct WarpResource : mlir::SideEffects::Resource::Base<WarpResource> {
  llvm::StringRef getName() final { return "warp"; }
};

} // namespace dcc

#define GET_OP_CLASSES
#include "dialects/dotcompute/Ops.h.inc"
