// Writes formulas as C++ expressions, which build the ops that compute them.
#pragma once

#include "mlir/IR/Builders.h"

#include <concepts>

namespace dcc::vulkan {

/// An integer or float value, with the builder that makes ops from it. A C++ number converts to a
/// literal, which takes the type of the other operand.
///
/// Floating-point ops may be fused. On integers, `/`, `%` and `>>` are unsigned, and comparisons
/// are signed. Only `!=` holds for a NaN.
class Number {
public:
  Number(mlir::ImplicitLocOpBuilder &builder, mlir::Value value) : builder(&builder), ssa(value) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Number(T literal) : literal(static_cast<long double>(literal)) {}

  static Number constant(mlir::ImplicitLocOpBuilder &builder, mlir::Type type, long double value);

  [[nodiscard]] mlir::Value value() const { return ssa; }
  [[nodiscard]] mlir::Type type() const { return ssa.getType(); }
  [[nodiscard]] unsigned width() const { return type().getIntOrFloatBitWidth(); }
  [[nodiscard]] mlir::ImplicitLocOpBuilder &getBuilder() const { return *builder; }

  /// `other`, with this one's type if it is a literal.
  [[nodiscard]] Number like(const Number &other) const;

  /// An op that takes this and `others`, which are all of one type.
  template <class Op, class... Others>
  [[nodiscard]] Number apply(const Others &...others) const {
    return {*builder, builder->createOrFold<Op>(ssa, like(others).ssa...)};
  }
  /// A conversion.
  template <class Op>
  [[nodiscard]] Number to(mlir::Type result) const {
    return {*builder, builder->createOrFold<Op>(result, ssa)};
  }

  /// The integer with the same bits.
  [[nodiscard]] Number bits() const;
  [[nodiscard]] Number bitcast(mlir::Type result) const;
  /// Truncates an integer, or extends it with zeros.
  [[nodiscard]] Number resize(unsigned width) const;

  friend Number operator+(const Number &x, const Number &y);
  friend Number operator-(const Number &x, const Number &y);
  friend Number operator*(const Number &x, const Number &y);
  friend Number operator/(const Number &x, const Number &y);
  friend Number operator%(const Number &x, const Number &y);
  friend Number operator&(const Number &x, const Number &y);
  friend Number operator|(const Number &x, const Number &y);
  friend Number operator^(const Number &x, const Number &y);
  friend Number operator<<(const Number &x, const Number &y);
  friend Number operator>>(const Number &x, const Number &y);
  friend Number operator==(const Number &x, const Number &y);
  friend Number operator!=(const Number &x, const Number &y);
  friend Number operator<(const Number &x, const Number &y);
  friend Number operator<=(const Number &x, const Number &y);
  friend Number operator>(const Number &x, const Number &y) { return y < x; }
  friend Number operator>=(const Number &x, const Number &y) { return y <= x; }
  Number operator-() const;
  Number operator~() const { return *this ^ -1; }

  /// Computes both sides.
  friend Number select(const Number &condition, const Number &ifTrue, const Number &ifFalse);

private:
  /// One of the two is no literal.
  static std::pair<Number, Number> unify(const Number &x, const Number &y);
  template <class IntegerOp, class FloatOp>
  static Number combine(const Number &x, const Number &y);

  mlir::ImplicitLocOpBuilder *builder = nullptr;
  mlir::Value ssa;
  long double literal = 0;
};

using Numbers = llvm::SmallVector<Number, 2>;

Numbers wrap(mlir::ImplicitLocOpBuilder &b, mlir::ValueRange values);
llvm::SmallVector<mlir::Value> unwrap(llvm::ArrayRef<Number> numbers);

/// Computes one side. Both give values of the same types.
Numbers branch(const Number &condition, llvm::function_ref<Numbers()> ifTrue,
               llvm::function_ref<Numbers()> ifFalse);

/// Runs `step` once or more. It gives the next state and, last, whether to run again.
Numbers repeat(const Numbers &initial, llvm::function_ref<Numbers(const Numbers &)> step);

} // namespace dcc::vulkan
