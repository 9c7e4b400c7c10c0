// C#'s arithmetic: integers wrap, shift counts are masked, and a real saturates into an integer.
#include "frontend/common/MathLibrary.h"
#include "frontend/csharp/emit/FunctionEmitter.h"

#include <cmath>

using mlir::Value;

namespace dcc::csharp {

void FunctionEmitter::trapIfOverflows(Value condition) {
  builder.when(condition, [&] { builder.trap("checked arithmetic overflowed"); });
}

Value FunctionEmitter::checkedArithmetic(Arithmetic op, Value lhs, Value rhs, const Type *type) {
  auto [value, overflows] = emitWithOverflow(builder, op, lhs, rhs, signOf(type));
  trapIfOverflows(overflows);
  return value;
}

Value FunctionEmitter::emitUnary(const Expr *expr) {
  Value operand = emit(expr->operands[0]);
  if (expr->op == Operator::Invert)
    return builder.invert(operand);
  if (expr->isChecked && expr->type->isInteger())
    return checkedArithmetic(Arithmetic::Sub, builder.zero(operand.getType()), operand, expr->type);
  return builder.negate(operand, Sign::Unsigned);
}

Value FunctionEmitter::emitBinary(const Expr *expr) {
  const Type *type = expr->operands[0]->type;
  Value lhs = emit(expr->operands[0]), rhs = emit(expr->operands[1]);
  // `Relation` and `Arithmetic` are in the order of `Operator`.
  if (isComparison(expr->op))
    return builder.compare(
        static_cast<Relation>(static_cast<int>(expr->op) - static_cast<int>(Operator::Equal)), lhs,
        rhs, signOf(type));
  if (isShift(expr->op)) {
    int64_t mask = 8 * type->size - 1;
    const Expr *count = expr->operands[1];
    rhs = count->kind == Expr::Literal
              ? builder.constant(lhs.getType(), count->value.integer & mask)
              : builder.convert(builder.arithmetic(Arithmetic::And, rhs, mask), lhs.getType());
    return builder.arithmetic(expr->op == Operator::ShiftLeft ? Arithmetic::Shl : Arithmetic::Shr,
                              lhs, rhs,
                              expr->op == Operator::ShiftRight ? signOf(type) : Sign::Unsigned);
  }
  auto op = static_cast<Arithmetic>(expr->op);
  if (op > Arithmetic::Mul)
    return builder.arithmetic(op, lhs, rhs, signOf(type));
  if (expr->isChecked && type->isInteger())
    return checkedArithmetic(op, lhs, rhs, type);
  return builder.arithmetic(op, lhs, rhs, Sign::Unsigned);
}

/// A type narrower than `int` takes the low bits of the `int`.
Value FunctionEmitter::truncateReal(Value value, const Type *to, bool isChecked) {
  if (value.getType().isF16())
    value = builder.convert(value, builder.getF32Type());
  int bits = 8 * (isChecked ? to->size : std::max<int64_t>(to->size, 4));
  bool isSigned = to->isSigned() || bits > 8 * to->size;
  double limit = std::ldexp(1.0, bits - isSigned);
  Value low = builder.real(value.getType(), isSigned ? -limit : 0);
  if (isChecked)
    value = findMathFunction("trunc")(builder, value);
  Value isAtLeast = builder.compare(Relation::GreaterOrEqual, value, low);
  Value isAbove =
      builder.compare(Relation::GreaterOrEqual, value, builder.real(value.getType(), limit));
  Value isInside = builder.arithmetic(Arithmetic::And, isAtLeast, builder.invert(isAbove));
  if (isChecked)
    trapIfOverflows(builder.invert(isInside));
  mlir::Type whole = builder.getIntegerType(std::max(bits, 32));
  // What is outside the range is 0 by then, or the least value, which converts exactly.
  Value isBelow = builder.compare(Relation::Less, value, low);
  Value outside = builder.select(isBelow, low, builder.zero(value.getType()));
  Value converted =
      builder.convert(builder.select(isInside, value, outside), whole, static_cast<Sign>(isSigned));
  Value greatest = builder.constant(whole, llvm::maskTrailingOnes<uint64_t>(bits - isSigned));
  return builder.convert(builder.select(isAbove, greatest, converted), typeOf(to));
}

Value FunctionEmitter::emitConversion(const Expr *expr) {
  const Type *from = expr->operands[0]->type, *to = expr->type;
  Value value = emit(expr->operands[0]);
  if (to->isAggregate() || to->kind == Type::Queue)
    return value;
  if (from->isFloating() && !to->isFloating())
    return truncateReal(value, to, expr->isChecked);
  if (to->kind == Type::Half && !from->isFloating())
    value = builder.convert(value, builder.getF32Type(), signOf(from));
  Value converted = builder.convert(value, typeOf(to), signOf(from));
  if (!expr->isChecked || to->isFloating())
    return converted;
  Value back = builder.convert(converted, value.getType(), signOf(to));
  Value overflows = builder.compare(Relation::NotEqual, back, value);
  if (from->isSigned() != to->isSigned()) {
    Value signedOne = from->isSigned() ? value : converted;
    overflows = builder.arithmetic(
        Arithmetic::Or, overflows,
        builder.compare(Relation::Less, signedOne, builder.zero(signedOne.getType())));
  }
  trapIfOverflows(overflows);
  return converted;
}

} // namespace dcc::csharp
