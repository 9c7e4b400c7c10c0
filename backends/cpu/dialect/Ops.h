// The ops of the dccpu dialect.
#pragma once

#include "dialects/dotcompute/Types.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "passes/analysis/Variation.h"

#include "backends/cpu/dialect/Dialect.h.inc"
#define GET_OP_CLASSES
#include "backends/cpu/dialect/Ops.h.inc"

namespace dcc::cpu {

inline constexpr llvm::StringLiteral kVectorsAttr = "dccpu.vectors";
inline constexpr llvm::StringLiteral kBlockwiseAttr = "dccpu.blockwise";
inline constexpr llvm::StringLiteral kRoundsAttr = "dccpu.rounds";
/// On a `dccpu.lanes` that runs only if each span that it writes overlaps no other.
inline constexpr llvm::StringLiteral kApartAttr = "dccpu.apart";
/// On an `scf.if` whose condition is all but always false, however much work it guards.
inline constexpr llvm::StringLiteral kUnlikelyAttr = "dccpu.unlikely";

} // namespace dcc::cpu
