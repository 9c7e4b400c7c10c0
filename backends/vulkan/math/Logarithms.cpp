#include "backends/vulkan/math/Functions.h"

namespace dcc::vulkan {
namespace {

constexpr Real kSqrt2 = std::numbers::sqrt2_v<Real>;

/// `2^exponent * (1 + f)`, where `1 + f` is between sqrt(1/2) and sqrt(2). Both are floats.
struct Decomposed {
  Number exponent, f;
};

/// For a finite and positive argument.
Decomposed decompose(const Number &x) {
  Format format(x);
  Number subnormal = x < std::ldexp(1.0L, 1 - format.bias);
  Number bits = select(subnormal, x * std::ldexp(1.0L, format.fractionBits), x).bits();
  // The sum carries into the exponent just where the significand reaches sqrt(2).
  Number start = x.like(kSqrt2 / 2).bits();
  Number moved = bits + (x.like(1).bits() - start);
  Number fraction = moved & ((int64_t{1} << format.fractionBits) - 1);
  Number exponent = (moved >> format.fractionBits).resize(32) - format.bias;
  exponent = select(subnormal, exponent - format.fractionBits, exponent);
  return {toFloat(exponent, x), (fraction + start).bitcast(x.type()) - 1};
}

/// `ln(1 + f) - f`.
Number logRest(const Number &f) {
  auto rest = [](Real f) { return (std::log1p(f) - f) / (f * f); };
  return f * f * approximate(f, rest, kSqrt2 / 2 - 1, kSqrt2 - 1, {10, 22});
}

/// Corrects a logarithm `y` for an `x` that is not finite and positive.
Number fixLog(const Number &x, const Number &y) {
  return select(x == 0, -INFINITY, select(x < 0, NAN, select(x < INFINITY, y, x)));
}

/// `ln(x) + correction`.
Number correctedLog(const Number &x, const Number &correction) {
  auto [exponent, f] = decompose(x);
  Extended ln2 = Extended::of(kLn2, x);
  return fixLog(x, exponent * ln2.high + (f + (logRest(f) + (exponent * ln2.low + correction))));
}

Number logInBase(const Number &x, Real base) {
  auto [exponent, f] = decompose(x);
  Extended ofTwo = Extended::of(std::log(2.0L) / std::log(base), x);
  Extended ofE = Extended::of(1 / std::log(base), x);
  Extended split = Extended::of(f);
  Number small = (split.low + logRest(f)) * (1 / std::log(base)) + split.high * ofE.low;
  return fixLog(x,
                exponent * ofTwo.high + (split.high * ofE.high + (small + exponent * ofTwo.low)));
}

/// With `s = f / (2 + f)`, `ln(1 + f)` is `2/3 * s * (3 + s^2 + ...)`.
Extended extendedLog(const Number &x) {
  auto [exponent, f] = decompose(x);
  Extended divisor = Extended::sum(x.like(2), f);
  Number reciprocal = 1 / (2 + f);
  Number high = Extended::of(f * reciprocal).high;
  Extended s{high, ((f - high * divisor.high) - high * divisor.low) * reciprocal};

  // The series of 3 * atanh(s) / s, from its third term on. The closed form would cancel.
  auto rest = [](Real z) {
    Real sum = 0;
    for (int n = 31; n >= 5; n -= 2)
      sum = sum * z + 3.0L / n;
    return sum;
  };
  Extended square = s * s;
  Number z = square.rounded();
  Number tail = z * z * approximate(z, rest, 0, 0.0295, {3, 7});
  Extended series = Extended::sum(x.like(3), tail) + square;
  return Extended::of(exponent) * Extended::of(kLn2, x) + s * series * Extended::of(2.0L / 3, x);
}

/// Beyond this, `x * x + 1` rounds to `x * x`.
Number isLarge(const Number &x) { return x > std::ldexp(1.0L, Format(x).shortBits + 2); }

} // namespace

Number log(const Number &x) { return correctedLog(x, -0.0); }
Number log2(const Number &x) { return logInBase(x, 2); }
Number log10(const Number &x) { return logInBase(x, 10); }

Number log1p(const Number &x) {
  Number sum = 1 + x;
  // Near zero, `x` itself is the reduced argument. Elsewhere, the sum's rounding is made up for.
  Number far = correctedLog(sum, (x - (sum - 1)) / sum);
  return select(x == 0, x, select(abs(x) < 0.29, x + logRest(x), far));
}

Number asinh(const Number &x) {
  Number a = abs(x), large = isLarge(a);
  Number y = log1p(select(large, a - 1, a + a * a / (1 + sqrt(a * a + 1))));
  return copySign(select(large, y + kLn2, y), x);
}

Number acosh(const Number &x) {
  Number t = x - 1, large = isLarge(x);
  Number y = log1p(select(large, t, t + sqrt(t * t + 2 * t)));
  return select(x < 1, NAN, select(large, y + kLn2, y));
}

Number atanh(const Number &x) {
  Number a = abs(x);
  Number y = 0.5 * log1p(2 * a / (1 - a));
  return copySign(select(a > 1, NAN, y), x);
}

Number cbrt(const Number &x) {
  Number a = abs(x);
  auto [exponent, f] = decompose(a);
  Number third = rint(exponent * (1.0L / 3));
  Number left = exponent - 3 * third;
  Number reduced = scale(1 + f, toInteger(left));
  Number guess =
      approximate(f, [](Real f) { return std::cbrt(1 + f); }, kSqrt2 / 2 - 1, kSqrt2 - 1, {5, 10});
  guess = guess * select(left < 0, std::cbrt(0.5L), select(left > 0, std::cbrt(2.0L), x.like(1)));
  Number root = guess - (guess - reduced / (guess * guess)) * (1.0L / 3);
  return select((a > 0) & (a < INFINITY), copySign(scale(root, toInteger(third)), x), x);
}

Number pow(const Number &x, const Number &y) {
  Number a = abs(x);
  // From here on, any base but 1 overflows or vanishes.
  Number bounded = clamp(y, std::ldexp(1.0L, Format(x).fractionBits + 12));
  Number result = exp(Extended::of(bounded) * extendedLog(a));
  Number extreme = select((a == 0) ^ (y > 0), INFINITY, x.like(0));
  result = select((a == 0) | (a == INFINITY), extreme, result);

  Number whole = rint(y) == y;
  Number odd = whole & (rint(0.5 * y) != 0.5 * y);
  result = select(odd, copySign(result, x), result);
  Number undefined = ((x < 0) & (a < INFINITY) & ~whole) | isNaN(x) | isNaN(y);
  return select((y == 0) | (x == 1), 1, select(undefined, NAN, result));
}

} // namespace dcc::vulkan
