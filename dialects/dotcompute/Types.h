// The dotcompute dialect, with its types and attributes.
#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "dialects/dotcompute/Dialect.h.inc"
#include "dialects/dotcompute/Enums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/dotcompute/Attributes.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/dotcompute/Types.h.inc"

namespace dcc {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxBlockThreads = 1024;
/// The most operations in a kernel whose calls are inlined.
inline constexpr int kMaxKernelOps = 500'000;
inline constexpr std::array kAxes{Axis::X, Axis::Y, Axis::Z};

/// Whether the host can pass `type` by value or as a span's element.
bool isDataType(mlir::Type type);

/// The bytes that a data type or a pointer takes in memory.
int64_t sizeOf(mlir::Type type);

/// The alignment of a data type or a pointer, in bytes.
int64_t alignmentOf(mlir::Type type);

} // namespace dcc
