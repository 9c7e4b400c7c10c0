// C's math library and bit functions, as ops.
#pragma once

#include "frontend/common/CodeBuilder.h"

namespace dcc {

/// A math function. Its floating arguments have one type, f32 or f64.
using MathFunction = mlir::Value (*)(CodeBuilder &, llvm::ArrayRef<mlir::Value> arguments);

/// Finds a function by its C name with no suffix for the type: "sin", "isnan", "popcount". The
/// result of a test is an i1, and that of `lround` or `lrint` is still floating. Null if unknown.
MathFunction findMathFunction(llvm::StringRef name);

/// Computes an add, sub or mul that wraps, and an i1 that says whether it did.
std::pair<mlir::Value, mlir::Value> emitWithOverflow(CodeBuilder &builder, Arithmetic op,
                                                     mlir::Value lhs, mlir::Value rhs, Sign sign);

} // namespace dcc
