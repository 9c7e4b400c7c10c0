// The conversions of OpenCL C, with their rounding modes and saturation.
#pragma once

#include "frontend/common/CodeBuilder.h"

namespace dcc {

/// The default is towards zero for an integer result, and to the nearest for a floating one.
enum class Rounding : uint8_t { Default, Nearest, Zero, Up, Down };

/// From the end of a function's name, as `_rtz`.
Rounding parseRounding(llvm::StringRef name);

/// `from` and `to` are the signs of the source and the result, where those are integers.
mlir::Value convertRounded(CodeBuilder &builder, mlir::Value value, Sign from, mlir::Type type,
                           Sign to, Rounding rounding, bool saturates);

} // namespace dcc
