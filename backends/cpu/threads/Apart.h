// Tests at run time for spans that share no byte.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace dcc::cpu {

/// The length of a span in bytes, as an `i64`.
inline mlir::Value getBytes(mlir::ImplicitLocOpBuilder &b, mlir::Value span) {
  using namespace mlir;
  Value count = arith::ExtSIOp::create(b, b.getI64Type(), SizeOp::create(b, span));
  int64_t each = sizeOf(cast<SpanType>(span.getType()).getElement());
  return arith::MulIOp::create(b, count, arith::ConstantIntOp::create(b, each, 64));
}

inline mlir::Value areApart(mlir::ImplicitLocOpBuilder &b, mlir::Value span, mlir::Value other) {
  using namespace mlir;
  auto endsBefore = [&](Value low, Value high) -> Value {
    Value start = DataOp::create(b, high);
    Value gap = DistanceOp::create(b, start, DataOp::create(b, low));
    return arith::CmpIOp::create(b, arith::CmpIPredicate::sge, gap, getBytes(b, low));
  };
  Value first = endsBefore(span, other);
  return arith::OrIOp::create(b, first, endsBefore(other, span));
}

} // namespace dcc::cpu
