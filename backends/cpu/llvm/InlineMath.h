// Math functions as straight-line code, for scalars or vectors of f32.
#pragma once

#include "mlir/IR/Builders.h"

namespace dcc::cpu {

mlir::Value buildExp(mlir::ImplicitLocOpBuilder &b, mlir::Value x);
mlir::Value buildExp2(mlir::ImplicitLocOpBuilder &b, mlir::Value x);
mlir::Value buildLog(mlir::ImplicitLocOpBuilder &b, mlir::Value x);
mlir::Value buildLog2(mlir::ImplicitLocOpBuilder &b, mlir::Value x);

/// For sixteen lanes, with AVX-512.
mlir::Value buildRsqrt(mlir::ImplicitLocOpBuilder &b, mlir::Value x);

} // namespace dcc::cpu
