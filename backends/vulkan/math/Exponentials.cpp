#include "backends/vulkan/math/Functions.h"

namespace dcc::vulkan {
namespace {

/// `2^exponent * (1 + excess)`.
struct Power {
  Number exponent, excess;

  [[nodiscard]] Number value() const { return scale(1 + excess, exponent); }
};

/// Beyond two to this power, or below its reciprocal, every result overflows or vanishes.
int exponentLimit(const Number &x) { return Format(x).bias + Format(x).fractionBits + 4; }

/// `e^r - 1`, for |r| up to ln(2)/2.
Number smallExpm1(const Number &r) {
  auto rest = [](Real r) { return (std::expm1(r) - r) / (r * r); };
  return r + r * r * approximate(r, rest, -0.35, 0.35, {6, 12});
}

/// `e^(high + low)`.
Power splitExp(const Number &high, const Number &low) {
  Number n = rint((high + low) * (1 / kLn2));
  Extended ln2 = Extended::of(kLn2, high);
  return {toInteger(n), smallExpm1((high - n * ln2.high) + (low - n * ln2.low))};
}

Power splitExp(const Number &x) { return splitExp(clamp(x, exponentLimit(x) * kLn2), -0.0); }

Power splitExp(const Extended &x) {
  Real limit = exponentLimit(x.high) * kLn2;
  return splitExp(clamp(x.high, limit), select(abs(x.high) > limit, 0, x.low));
}

/// `e^x / 2`, which overflows later than `e^x`.
Number halfExp(const Number &x) {
  Power power = splitExp(x);
  return Power{power.exponent - 1, power.excess}.value();
}

/// For a positive argument. With its exponential decay taken out, erfc is smooth in `t`.
Number positiveErfc(const Number &x) {
  auto smooth = [](Real t) {
    Real a = 3 * (1 + t) / (1 - t);
    return std::erfc(a) * std::exp(a * a) * (1 + 2 * a);
  };
  Number a = clamp(x, 28);
  Number factor = approximate(1 - 6 / (a + 3), smooth, -0.8, 0.81, {10, 22}) / (1 + 2 * a);
  Power decay = splitExp(Extended::of(-a) * Extended::of(a));
  return scale(factor + factor * decay.excess, decay.exponent);
}

/// For |x| up to 1.
Number smallErf(const Number &x) {
  auto ratio = [](Real z) { return std::erf(std::sqrt(z)) / std::sqrt(z); };
  return x * approximate(x * x, ratio, 0, 1, {7, 12});
}

} // namespace

Number exp(const Number &x) { return splitExp(x).value(); }
Number exp(const Extended &x) { return splitExp(x).value(); }

Number exp2(const Number &x) {
  Number clamped = clamp(x, exponentLimit(x));
  Number n = rint(clamped);
  return Power{toInteger(n), smallExpm1((clamped - n) * kLn2)}.value();
}

Number expm1(const Number &x) {
  Power power = splitExp(x);
  Number whole = scale(x.like(1), power.exponent);
  Number result = select(x > 40, power.value(), whole * power.excess + (whole - 1));
  return select(x == 0, x, result);
}

Number sinh(const Number &x) {
  auto rest = [](Real z) { return (std::sinh(std::sqrt(z)) / std::sqrt(z) - 1) / z; };
  Number a = abs(x), z = x * x, half = halfExp(a);
  Number small = a + a * z * approximate(z, rest, 0, 1, {4, 7});
  return copySign(select(a < 1, small, half - 0.25 / half), x);
}

Number cosh(const Number &x) {
  Number half = halfExp(abs(x));
  return half + 0.25 / half;
}

Number tanh(const Number &x) {
  auto rest = [](Real z) { return (std::tanh(std::sqrt(z)) / std::sqrt(z) - 1) / z; };
  Number a = abs(clamp(x, 20)), z = a * a;
  Number small = a + a * z * approximate(z, rest, 0, 0.5625, {6, 13});
  return copySign(select(a < 0.75, small, 1 - 2 / (exp(2 * a) + 1)), x);
}

Number erf(const Number &x) {
  Number a = abs(x);
  return branch(
      a < 1, [&] { return Numbers{smallErf(x)}; },
      [&] { return Numbers{copySign(1 - positiveErfc(a), x)}; })[0];
}

Number erfc(const Number &x) {
  Number a = abs(x);
  return branch(
      a < 0.5, [&] { return Numbers{1 - smallErf(x)}; },
      [&] {
        Number tail = positiveErfc(a);
        return Numbers{select(x < 0, 2 - tail, tail)};
      })[0];
}

} // namespace dcc::vulkan
