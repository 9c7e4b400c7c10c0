#include "frontend/common/MathLibrary.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace mlir;

namespace dcc {
namespace {

using enum Arithmetic;
using Arguments = ArrayRef<Value>;

template <class Op>
Value unary(CodeBuilder &b, Arguments x) {
  return Op::create(b, x[0]);
}
template <class Op>
Value binary(CodeBuilder &b, Arguments x) {
  return Op::create(b, x[0], x[1]);
}
Value fma(CodeBuilder &b, Arguments x) { return math::FmaOp::create(b, x[0], x[1], x[2]); }

template <arith::CmpFPredicate Predicate>
Value compare(CodeBuilder &b, Arguments x) {
  return arith::CmpFOp::create(b, Predicate, x[0], x[1]);
}

int64_t widthOf(Value value) { return value.getType().getIntOrFloatBitWidth(); }
Value bitsOf(CodeBuilder &b, Value value) {
  return b.bitcast(value, b.getIntegerType(widthOf(value)));
}
Value magnitude(CodeBuilder &b, Value value) { return math::AbsFOp::create(b, value); }
Value infinity(CodeBuilder &b, Value like) { return b.real(like.getType(), HUGE_VAL); }

const llvm::fltSemantics &semanticsOf(Value value) {
  return cast<FloatType>(value.getType()).getFloatSemantics();
}

Value isNaN(CodeBuilder &b, Arguments x) {
  return compare<arith::CmpFPredicate::UNO>(b, {x[0], x[0]});
}

template <Relation R>
Value compareWithInfinity(CodeBuilder &b, Arguments x) {
  Value size = magnitude(b, x[0]);
  return b.compare(R, size, infinity(b, size));
}

Value isNormal(CodeBuilder &b, Arguments x) {
  Value least = b.real(x[0].getType(), APFloat::getSmallestNormalized(semanticsOf(x[0])));
  Value large = b.compare(Relation::GreaterOrEqual, magnitude(b, x[0]), least);
  return b.arithmetic(And, large, compareWithInfinity<Relation::Less>(b, x));
}

Value signBit(CodeBuilder &b, Arguments x) {
  Value bits = bitsOf(b, x[0]);
  return b.compare(Relation::Less, bits, b.zero(bits.getType()));
}

Value positiveDifference(CodeBuilder &b, Arguments x) {
  Value none = b.compare(Relation::LessOrEqual, x[0], x[1]);
  Value difference = b.arithmetic(Sub, x[0], x[1]);
  return b.select(none, b.zero(x[0].getType()), difference);
}

/// Scales by a power of two where a square would overflow or lose bits.
Value hypot(CodeBuilder &b, Arguments x) {
  Type type = x[0].getType();
  int range = APFloat::semanticsMaxExponent(semanticsOf(x[0]));
  auto power = [&](int exponent) { return b.real(type, std::ldexp(1.0, exponent)); };
  Value p = magnitude(b, x[0]), q = magnitude(b, x[1]);
  Value larger = b.arithmetic(Max, p, q);
  Value huge = b.compare(Relation::Greater, larger, power(range / 3));
  Value tiny = b.compare(Relation::Less, larger, power(-range / 3));
  Value up = power(range * 3 / 4), down = power(-range * 3 / 4);
  Value scale = b.select(huge, down, b.select(tiny, up, power(0)));
  Value sp = b.arithmetic(Mul, p, scale), sq = b.arithmetic(Mul, q, scale);
  Value root = math::SqrtOp::create(b, fma(b, {sp, sp, b.arithmetic(Mul, sq, sq)}));
  Value length = b.arithmetic(Div, root, scale);
  return b.select(compareWithInfinity<Relation::Equal>(b, larger), larger, length);
}

/// Multiplies by three normal powers of two. The last is the largest, so that a subnormal result
/// is rounded only once.
Value ldexp(CodeBuilder &b, Arguments x) {
  int64_t bias = APFloat::semanticsMaxExponent(semanticsOf(x[0]));
  int64_t fractionBits = APFloat::semanticsPrecision(semanticsOf(x[0])) - 1;
  SmallVector<Value, 3> factors;
  Value rest = x[1];
  for (int step = 0; step < 3; ++step) {
    Value part =
        b.arithmetic(Min, b.arithmetic(Max, rest, 1 - bias, Sign::Signed), bias, Sign::Signed);
    rest = b.arithmetic(Sub, rest, part);
    Value exponent = b.convert(b.arithmetic(Add, part, bias), b.getIntegerType(widthOf(x[0])));
    factors.push_back(b.bitcast(b.arithmetic(Shl, exponent, fractionBits), x[0].getType()));
  }
  Value result = x[0];
  for (Value factor : llvm::reverse(factors))
    result = b.arithmetic(Mul, result, factor);
  return result;
}

Value frexp(CodeBuilder &b, Arguments x) {
  int64_t bias = APFloat::semanticsMaxExponent(semanticsOf(x[0]));
  int64_t fractionBits = APFloat::semanticsPrecision(semanticsOf(x[0])) - 1;
  Value normal = isNormal(b, x);
  Value scaled = b.select(normal, x[0], b.arithmetic(Mul, x[0], int64_t{1} << fractionBits));
  Value field = b.arithmetic(Shr, bitsOf(b, magnitude(b, scaled)), fractionBits);
  Type i32 = b.getI32Type();
  Value exponent = b.arithmetic(Sub, b.convert(field, i32), bias - 1);
  exponent = b.select(normal, exponent, b.arithmetic(Sub, exponent, fractionBits));
  Value ordinary = isNormal(b, scaled);
  exponent = b.select(ordinary, exponent, b.zero(i32));
  b.store(exponent, x[1]);
  return ldexp(b, {x[0], b.negate(exponent, Sign::Signed)});
}

Value modf(CodeBuilder &b, Arguments x) {
  Value whole = math::TruncOp::create(b, x[0]);
  b.store(whole, x[1]);
  Value infinite = compareWithInfinity<Relation::Equal>(b, x);
  Value fraction = b.arithmetic(Sub, x[0], whole);
  return math::CopySignOp::create(b, b.select(infinite, b.zero(whole.getType()), fraction), x[0]);
}

Value sincos(CodeBuilder &b, Arguments x) {
  b.store(unary<math::SinOp>(b, x), x[1]);
  b.store(unary<math::CosOp>(b, x), x[2]);
  return {};
}

Value exp10(CodeBuilder &b, Arguments x) {
  return math::PowFOp::create(b, b.constant(x[0].getType(), 10), x[0]);
}

Value parity(CodeBuilder &b, Arguments x) {
  return b.arithmetic(And, unary<math::CtPopOp>(b, x), 1);
}

Value firstSet(CodeBuilder &b, Arguments x) {
  Value position = b.arithmetic(Add, unary<math::CountTrailingZerosOp>(b, x), 1);
  return b.select(b.isNonZero(x[0]), position, x[0]);
}

/// Reverses the order of the groups of `Group` bits, by swapping ever larger neighbours.
template <int Group>
Value reverse(CodeBuilder &b, Arguments x) {
  Value value = x[0];
  for (int64_t shift = Group; shift < widthOf(value); shift *= 2) {
    auto mask = static_cast<int64_t>(~uint64_t{0} / ((uint64_t{1} << shift) + 1));
    Value up = b.arithmetic(Shl, b.arithmetic(And, value, mask), shift);
    value = b.arithmetic(Or, up, b.arithmetic(And, b.arithmetic(Shr, value, shift), mask));
  }
  return value;
}

template <Arithmetic Forward, Arithmetic Back>
Value rotate(CodeBuilder &b, Arguments x) {
  Value count = b.convert(x[1], x[0].getType());
  int64_t mask = widthOf(count) - 1;
  Value kept = b.arithmetic(Forward, x[0], b.arithmetic(And, count, mask));
  Value rest = b.arithmetic(And, b.negate(count, Sign::Unsigned), mask);
  return b.arithmetic(Or, kept, b.arithmetic(Back, x[0], rest));
}

} // namespace

MathFunction findMathFunction(StringRef name) {
  using enum arith::CmpFPredicate;
  return llvm::StringSwitch<MathFunction>(name)
      .Case("sin", unary<math::SinOp>)
      .Case("cos", unary<math::CosOp>)
      .Case("tan", unary<math::TanOp>)
      .Case("asin", unary<math::AsinOp>)
      .Case("acos", unary<math::AcosOp>)
      .Case("atan", unary<math::AtanOp>)
      .Case("atan2", binary<math::Atan2Op>)
      .Case("sinh", unary<math::SinhOp>)
      .Case("cosh", unary<math::CoshOp>)
      .Case("tanh", unary<math::TanhOp>)
      .Case("asinh", unary<math::AsinhOp>)
      .Case("acosh", unary<math::AcoshOp>)
      .Case("atanh", unary<math::AtanhOp>)
      .Case("exp", unary<math::ExpOp>)
      .Case("exp2", unary<math::Exp2Op>)
      .Case("exp10", exp10)
      .Case("sincos", sincos)
      .Case("expm1", unary<math::ExpM1Op>)
      .Case("log", unary<math::LogOp>)
      .Case("log2", unary<math::Log2Op>)
      .Case("log10", unary<math::Log10Op>)
      .Case("log1p", unary<math::Log1pOp>)
      .Case("pow", binary<math::PowFOp>)
      .Case("sqrt", unary<math::SqrtOp>)
      .Case("rsqrt", unary<math::RsqrtOp>)
      .Case("cbrt", unary<math::CbrtOp>)
      .Case("hypot", hypot)
      .Case("erf", unary<math::ErfOp>)
      .Case("erfc", unary<math::ErfcOp>)
      .Case("floor", unary<math::FloorOp>)
      .Case("ceil", unary<math::CeilOp>)
      .Case("trunc", unary<math::TruncOp>)
      .Cases({"round", "lround", "llround"}, unary<math::RoundOp>)
      .Cases({"rint", "lrint", "llrint", "nearbyint", "roundeven"}, unary<math::RoundEvenOp>)
      .Case("fabs", unary<math::AbsFOp>)
      .Case("copysign", binary<math::CopySignOp>)
      .Case("fmod", binary<arith::RemFOp>)
      .Case("fmin", binary<arith::MinNumFOp>)
      .Case("fmax", binary<arith::MaxNumFOp>)
      .Case("fdim", positiveDifference)
      .Case("fma", fma)
      .Cases({"ldexp", "scalbn"}, ldexp)
      .Case("frexp", frexp)
      .Case("modf", modf)
      .Case("isnan", isNaN)
      .Case("isinf", compareWithInfinity<Relation::Equal>)
      .Case("isfinite", compareWithInfinity<Relation::Less>)
      .Case("isnormal", isNormal)
      .Case("signbit", signBit)
      .Case("isless", compare<OLT>)
      .Case("islessequal", compare<OLE>)
      .Case("isgreater", compare<OGT>)
      .Case("isgreaterequal", compare<OGE>)
      .Case("islessgreater", compare<ONE>)
      .Case("isunordered", compare<UNO>)
      .Cases({"abs", "labs", "llabs"}, unary<math::AbsIOp>)
      .Case("popcount", unary<math::CtPopOp>)
      .Case("clz", unary<math::CountLeadingZerosOp>)
      .Case("ctz", unary<math::CountTrailingZerosOp>)
      .Case("parity", parity)
      .Case("ffs", firstSet)
      .Case("bswap", reverse<8>)
      .Case("bitreverse", reverse<1>)
      .Case("rotateleft", rotate<Shl, Shr>)
      .Case("rotateright", rotate<Shr, Shl>)
      .Default(nullptr);
}

static std::pair<Value, Value> multiplyWithOverflow(CodeBuilder &b, Value lhs, Value rhs,
                                                    Sign sign) {
  if (sign == Sign::Unsigned) {
    auto product = arith::MulUIExtendedOp::create(b, lhs, rhs);
    return {product.getLow(), b.isNonZero(product.getHigh())};
  }
  auto product = arith::MulSIExtendedOp::create(b, lhs, rhs);
  Value extension = b.arithmetic(Shr, product.getLow(), widthOf(lhs) - 1, Sign::Signed);
  return {product.getLow(), b.compare(Relation::NotEqual, product.getHigh(), extension)};
}

std::pair<Value, Value> emitWithOverflow(CodeBuilder &b, Arithmetic op, Value lhs, Value rhs,
                                         Sign sign) {
  if (op == Mul)
    return multiplyWithOverflow(b, lhs, rhs, sign);
  // Without overflow, the result moves away from `lhs` in the direction that `rhs` says.
  Value result = b.arithmetic(op, lhs, rhs);
  Value backwards = b.compare(op == Add ? Relation::Less : Relation::Greater, result, lhs, sign);
  if (sign == Sign::Unsigned)
    return {result, backwards};
  Value negative = b.compare(Relation::Less, rhs, b.zero(rhs.getType()));
  return {result, b.arithmetic(Xor, backwards, negative)};
}

} // namespace dcc
