// The vectors of OpenCL C. One lives in memory as an array does, and is computed lane by lane.
#pragma once

#include "frontend/cpp/FunctionEmitter.h"

namespace dcc {

using Lanes = llvm::SmallVector<mlir::Value, 4>;

/// A scalar has one lane.
unsigned countLanes(clang::QualType type);
clang::QualType getLaneType(clang::QualType type);

/// After an error, each `emit` member still returns as many lanes as its type has.
class VectorEmitter {
public:
  using Value = mlir::Value;
  using Expr = clang::Expr;
  using QualType = clang::QualType;

  explicit VectorEmitter(FunctionEmitter &emitter) : emitter(emitter), builder(emitter.builder) {}

  /// The value of a vector or a scalar.
  Lanes emit(const Expr *expr);
  /// The same, for a node that has a vector as its result or as an operand.
  Lanes emitOperation(const Expr *expr);
  /// One lane of a vector in memory.
  Place emitComponent(const clang::ExtVectorElementExpr *expr);
  void store(const Lanes &lanes, const Place &vector);
  /// Whether the highest bit of an integer is set.
  Value isMarked(Value lane);

private:
  using Places = llvm::SmallVector<Place, 4>;

  Places split(const Place &vector);
  Places emitPlaces(const Expr *expr);
  Lanes load(const Places &places);
  Lanes emitSwizzle(const clang::ExtVectorElementExpr *expr);
  Lanes emitCast(const clang::CastExpr *expr);
  Lanes emitList(const clang::InitListExpr *list);
  Lanes emitUnary(const clang::UnaryOperator *expr);
  Lanes emitBinary(const clang::BinaryOperator *expr);
  Lanes emitSelection(const clang::ConditionalOperator *expr);
  Value combine(clang::BinaryOperatorKind kind, Value lhs, Value rhs, QualType operand,
                QualType result);
  Lanes reinterpret(const Expr *operand, QualType type);
  /// As many lanes as `type` has; a scalar is repeated.
  Lanes emitSpread(const Expr *expr, QualType type);
  Lanes zeros(QualType type);

  FunctionEmitter &emitter;
  CodeBuilder &builder;
};

} // namespace dcc
