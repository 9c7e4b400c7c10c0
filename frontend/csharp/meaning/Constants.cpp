#include "frontend/csharp/meaning/Constants.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/Error.h"

#include <cmath>

using llvm::APFloat;

namespace dcc::csharp {

static Constant wrap(uint64_t bits, const Type *type) {
  if (type->kind == Type::Bool)
    return {static_cast<int64_t>(bits & 1)};
  unsigned width = 8 * type->size;
  return {type->isSigned() ? llvm::SignExtend64(bits, width)
                           : static_cast<int64_t>(bits & llvm::maskTrailingOnes<uint64_t>(width))};
}

static const llvm::fltSemantics &semanticsOf(Type::Kind kind) {
  if (kind == Type::Half)
    return APFloat::IEEEhalf();
  return kind == Type::Float ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

static Constant round(double value, const Type *type) {
  APFloat number(value);
  bool isInexact = false;
  number.convert(semanticsOf(type->kind), APFloat::rmNearestTiesToEven, &isInexact);
  return {0, number.convertToDouble()};
}

Constant foldConversion(const Constant &value, const Type *from, const Type *to) {
  if (!from->isFloating() && !to->isFloating())
    return wrap(value.integer, to);
  if (from->isFloating() && to->isFloating())
    return round(value.real, to);
  if (to->isFloating()) {
    APFloat number(semanticsOf(to->kind));
    number.convertFromAPInt(llvm::APInt(64, value.integer), from->isSigned(),
                            APFloat::rmNearestTiesToEven);
    return {0, number.convertToDouble()};
  }
  llvm::APSInt whole(to->size == 8 ? 64 : 32, /*isUnsigned=*/to->size >= 4 && !to->isSigned());
  bool isExact = false;
  APFloat(value.real).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return wrap(whole.getZExtValue(), to);
}

bool fits(const Constant &value, const Type *from, const Type *to) {
  return wrap(value.integer, to).integer == value.integer &&
         (value.integer >= 0 || from->isSigned() == to->isSigned());
}

template <class Number>
static bool compare(Operator op, Number lhs, Number rhs) {
  const bool results[] = {lhs == rhs, lhs != rhs, (lhs < rhs), lhs <= rhs, (lhs > rhs), lhs >= rhs};
  return results[static_cast<int>(op) - static_cast<int>(Operator::Equal)];
}

/// A double has over twice a float's precision, so rounding twice changes nothing.
static double computeReal(Operator op, double lhs, double rhs) {
  const double results[] = {lhs + rhs, lhs - rhs, lhs * rhs, lhs / rhs, std::fmod(lhs, rhs)};
  return results[static_cast<int>(op)];
}

static uint64_t computeInteger(Operator op, int64_t lhs, int64_t rhs, const Type *type) {
  uint64_t left = lhs, right = rhs, width = 8 * type->size, count = right & (width - 1);
  switch (op) {
  case Operator::Add:
    return left + right;
  case Operator::Subtract:
    return left - right;
  case Operator::Multiply:
    return left * right;
  case Operator::Divide:
    if (!type->isSigned())
      return left / right;
    return rhs == -1 ? -left : lhs / rhs;
  case Operator::Remainder:
    if (!type->isSigned())
      return left % right;
    return rhs == -1 ? 0 : lhs % rhs;
  case Operator::And:
    return left & right;
  case Operator::Or:
    return left | right;
  case Operator::ShiftLeft:
    return left << count;
  case Operator::ShiftRight:
    return type->isSigned() ? lhs >> count : left >> count;
  case Operator::ShiftRightUnsigned:
    return (left & llvm::maskTrailingOnes<uint64_t>(width)) >> count;
  default:
    return left ^ right;
  }
}

Constant foldBinary(Operator op, const Constant &lhs, const Constant &rhs, const Type *type) {
  if (type->isFloating())
    return isComparison(op) ? Constant{compare(op, lhs.real, rhs.real)}
                            : round(computeReal(op, lhs.real, rhs.real), type);
  if (!isComparison(op))
    return wrap(computeInteger(op, lhs.integer, rhs.integer, type), type);
  return {type->isSigned() ? compare(op, lhs.integer, rhs.integer)
                           : compare<uint64_t>(op, lhs.integer, rhs.integer)};
}

Constant foldUnary(Operator op, const Constant &value, const Type *type) {
  if (type->isFloating())
    return {0, -value.real};
  uint64_t bits = value.integer;
  return wrap(op == Operator::Negate ? -bits : ~bits, type);
}

static std::optional<Number> parseReal(StringRef text) {
  Type::Kind kind = text.consume_back("f") ? Type::Float : Type::Double;
  text.consume_back("d");
  APFloat number(semanticsOf(kind));
  if (!llvm::expectedToOptional(number.convertFromString(text, APFloat::rmNearestTiesToEven)) ||
      number.isInfinity())
    return std::nullopt;
  return Number{kind, {0, number.convertToDouble()}};
}

std::optional<Number> parseNumber(StringRef text, bool isReal) {
  std::string plain = text.lower();
  std::erase(plain, '_');
  if (isReal)
    return parseReal(plain);
  StringRef digits = StringRef(plain).rtrim("ul"), suffix = StringRef(plain).substr(digits.size());
  unsigned radix = digits.consume_front("0b") ? 2 : 10;
  radix = digits.consume_front("0x") ? 16 : radix;
  uint64_t value = 0;
  if (digits.getAsInteger(radix, value))
    return std::nullopt;
  bool isLong = suffix.contains('l') || value > UINT32_MAX;
  bool isUnsigned = suffix.contains('u') || value > (isLong ? INT64_MAX : INT32_MAX);
  return Number{static_cast<Type::Kind>(Type::Int + 2 * isLong + isUnsigned),
                {static_cast<int64_t>(value)}};
}

} // namespace dcc::csharp
