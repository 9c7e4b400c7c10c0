// The parts that the math functions are made from. Each serves both f32 and f64.
#pragma once

#include "backends/vulkan/Number.h"

#include <numbers>

namespace dcc::vulkan {

/// The compiler's own numbers, in which constants are worked out.
using Real = long double;
inline constexpr Real kLn2 = std::numbers::ln2_v<Real>;

/// The format of a float.
struct Format {
  explicit Format(const Number &x) : isDouble(x.width() == 64) {}

  bool isDouble;
  int fractionBits = isDouble ? 52 : 23;
  int bias = isDouble ? 1023 : 127;
  /// The product of two numbers with this many significant bits is exact.
  int shortBits = (fractionBits + 1) / 2;
};

Number abs(const Number &x);
Number sqrt(const Number &x);
/// Rounds to a whole number, with ties to even.
Number rint(const Number &x);
Number isNaN(const Number &x);
Number signBit(const Number &x);
Number copySign(const Number &magnitude, const Number &sign);
/// A NaN passes through.
Number clamp(const Number &x, Real limit);

/// Between a float and an i32 that holds it exactly.
Number toInteger(const Number &x);
Number toFloat(const Number &integer, const Number &like);

/// `x * 2^exponent`, rounded once. The i32 exponent may reach twice as far as a float's.
Number scale(const Number &x, const Number &exponent);

/// The high half of the product of two unsigned integers of one width.
Number multiplyHigh(const Number &x, const Number &y);

struct Terms {
  int forFloat, forDouble;
};

/// A polynomial in `x` that meets `function` at the Chebyshev nodes from `low` to `high`, and so is
/// close to the best of its degree.
Number approximate(const Number &x, Real (*function)(Real), Real low, Real high, Terms terms);

/// A float with half as many bits again: `high + low`, where `high` has only `Format::shortBits`.
/// So products are exact, whether or not the device fuses them with sums.
struct Extended {
  Number high, low;

  static Extended of(const Number &x);
  static Extended of(Real constant, const Number &like);
  /// `large` is the greater in magnitude, or zero.
  static Extended sum(const Number &large, const Number &small);

  [[nodiscard]] Number rounded() const { return high + low; }
  Extended operator*(const Extended &other) const;
  /// This is the greater in magnitude, or zero.
  Extended operator+(const Extended &smaller) const;
};

} // namespace dcc::vulkan
