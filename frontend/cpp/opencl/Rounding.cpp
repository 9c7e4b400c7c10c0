#include "frontend/cpp/opencl/Rounding.h"
#include "frontend/common/MathLibrary.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace mlir;

namespace dcc {
namespace {

using enum Arithmetic;

/// The values of an integer type.
struct Range {
  Range(Type type, Sign sign)
      : isSigned(sign == Sign::Signed),
        bits(static_cast<int>(type.getIntOrFloatBitWidth()) - static_cast<int>(isSigned)) {}

  int64_t highest() const { return static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(bits)); }
  int64_t lowest() const { return isSigned ? ~highest() : 0; }

  bool isSigned;
  /// Without the sign.
  int bits;
};

Value widenHalf(CodeBuilder &b, Value value) {
  return value.getType().isF16() ? b.convert(value, b.getF32Type()) : value;
}

/// The highest integer may have no floating value, but the power of two above it has.
Value isAbove(CodeBuilder &b, Value real, Range range) {
  return b.compare(Relation::GreaterOrEqual, real,
                   b.real(real.getType(), std::ldexp(1, range.bits)));
}

Value saturateReal(CodeBuilder &b, Value real, Type type, Sign sign) {
  Range range(type, sign);
  Value above = isAbove(b, real, range);
  Value isOutside = b.arithmetic(Or, above, findMathFunction("isnan")(b, real));
  Value raised = b.arithmetic(Max, real, range.lowest());
  Value inside = b.select(isOutside, b.zero(real.getType()), raised);
  Value converted = b.convert(inside, type, sign);
  return b.select(above, b.constant(type, range.highest()), converted);
}

Value saturateInteger(CodeBuilder &b, Value value, Sign from, Type type, Sign to) {
  Range source(value.getType(), from), target(type, to);
  if (source.bits > target.bits)
    value = b.arithmetic(Min, value, target.highest(), from);
  if (source.isSigned && (!target.isSigned || source.bits > target.bits))
    value = b.arithmetic(Max, value, target.lowest(), from);
  return b.convert(value, type, from);
}

/// Whether `rounded` is greater than the `exact` value, and whether it is less.
std::pair<Value, Value> compareExactly(CodeBuilder &b, Value rounded, Value exact, Sign sign) {
  Type type = exact.getType();
  if (isa<FloatType>(type)) {
    Value back = b.convert(rounded, type);
    return {b.compare(Relation::Greater, back, exact), b.compare(Relation::Less, back, exact)};
  }
  Value real = widenHalf(b, rounded);
  Range range(type, sign);
  Value back = saturateReal(b, real, type, sign);
  Value above = isAbove(b, real, range);
  Value below = b.compare(Relation::Less, real, b.constant(real.getType(), range.lowest()));
  return {b.arithmetic(Or, above, b.compare(Relation::Greater, back, exact, sign)),
          b.arithmetic(Or, below, b.compare(Relation::Less, back, exact, sign))};
}

/// Rounds to the nearest, and steps to the neighbour if that went the wrong way.
Value roundToReal(CodeBuilder &b, Value value, Sign sign, Type type, Rounding rounding) {
  Value nearest = b.convert(value, type, sign);
  bool isExact = isa<FloatType>(value.getType()) &&
                 value.getType().getIntOrFloatBitWidth() <= type.getIntOrFloatBitWidth();
  if (isExact || rounding == Rounding::Default || rounding == Rounding::Nearest)
    return nearest;
  auto [isGreater, isLess] = compareExactly(b, nearest, value, sign);
  Value bits = b.bitcast(nearest, b.getIntegerType(type.getIntOrFloatBitWidth()));
  Value isNegative = b.compare(Relation::Less, bits, b.zero(bits.getType()));
  Value isWrong = rounding == Rounding::Up     ? isLess
                  : rounding == Rounding::Down ? isGreater
                                               : b.select(isNegative, isLess, isGreater);
  Value isTooLarge = b.arithmetic(Xor, isGreater, isNegative);
  Value inwards = b.arithmetic(Sub, bits, 1), outwards = b.arithmetic(Add, bits, 1);
  return b.bitcast(b.select(isWrong, b.select(isTooLarge, inwards, outwards), bits), type);
}

} // namespace

Rounding parseRounding(StringRef name) {
  return llvm::StringSwitch<Rounding>(name)
      .EndsWith("_rte", Rounding::Nearest)
      .EndsWith("_rtz", Rounding::Zero)
      .EndsWith("_rtp", Rounding::Up)
      .EndsWith("_rtn", Rounding::Down)
      .Default(Rounding::Default);
}

Value convertRounded(CodeBuilder &builder, Value value, Sign from, Type type, Sign to,
                     Rounding rounding, bool saturates) {
  if (isa<FloatType>(type))
    return roundToReal(builder, value, from, type, rounding);
  if (!isa<FloatType>(value.getType()))
    return saturates ? saturateInteger(builder, value, from, type, to)
                     : builder.convert(value, type, from);
  value = widenHalf(builder, value);
  if (rounding != Rounding::Default && rounding != Rounding::Zero)
    value = findMathFunction(rounding == Rounding::Nearest ? "rint"
                             : rounding == Rounding::Up    ? "ceil"
                                                           : "floor")(builder, value);
  return saturates ? saturateReal(builder, value, type, to) : builder.convert(value, type, to);
}

} // namespace dcc
