#include "backends/vulkan/math/Floats.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace dcc::vulkan {

Number abs(const Number &x) { return x.apply<math::AbsFOp>(); }
Number sqrt(const Number &x) { return x.apply<math::SqrtOp>(); }
Number signBit(const Number &x) { return x.bits() < 0; }

Number rint(const Number &x) {
  if (!Format(x).isDouble)
    return x.apply<math::RoundEvenOp>();
  // On a processor without AVX-512, lavapipe's RoundEven of a double is wrong near the ties.
  Number a = abs(x), below = a.apply<math::FloorOp>(), rest = a - below, half = 0.5 * below;
  Number goesUp = (rest > 0.5) | ((rest == 0.5) & (half.apply<math::FloorOp>() != half));
  return copySign(select(goesUp, below + 1, below), x);
}

Number isNaN(const Number &x) {
  ImplicitLocOpBuilder &b = x.getBuilder();
  return {b, arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, x.value(), x.value())};
}

Number copySign(const Number &magnitude, const Number &sign) {
  uint64_t mask = uint64_t{1} << (sign.width() - 1);
  return ((sign.like(magnitude).bits() & (mask - 1)) | (sign.bits() & mask)).bitcast(sign.type());
}

Number clamp(const Number &x, Real limit) {
  return select(x > limit, limit, select(x < -limit, -limit, x));
}

Number toInteger(const Number &x) { return x.to<arith::FPToSIOp>(x.getBuilder().getI32Type()); }

Number toFloat(const Number &integer, const Number &like) {
  return integer.to<arith::SIToFPOp>(like.type());
}

Number scale(const Number &x, const Number &exponent) {
  Format format(x);
  auto power = [&](const Number &n) {
    return ((n + format.bias).resize(x.width()) << format.fractionBits).bitcast(x.type());
  };
  Number half = exponent.apply<arith::ShRSIOp>(1);
  return x * power(half) * power(exponent - half);
}

Number multiplyHigh(const Number &x, const Number &y) {
  unsigned half = x.width() / 2;
  uint64_t mask = (uint64_t{1} << half) - 1;
  Number x0 = x & mask, x1 = x >> half, y0 = y & mask, y1 = y >> half;
  Number inner = x1 * y0 + ((x0 * y0) >> half);
  Number outer = x0 * y1 + (inner & mask);
  return x1 * y1 + (inner >> half) + (outer >> half);
}

/// The lowest power's coefficient comes first.
static SmallVector<Real> interpolate(Real (*function)(Real), Real low, Real high, int count) {
  SmallVector<Real> nodes, coefficients;
  for (int i = 0; i < count; ++i) {
    Real angle = std::numbers::pi_v<Real> * (i + 0.5L) / count;
    nodes.push_back((low + high - (high - low) * std::cos(angle)) / 2);
    coefficients.push_back(function(nodes.back()));
  }
  // Newton's divided differences, and then his form multiplied out.
  for (int order = 1; order < count; ++order)
    for (int i = count - 1; i >= order; --i)
      coefficients[i] = (coefficients[i] - coefficients[i - 1]) / (nodes[i] - nodes[i - order]);
  for (int node = count - 2; node >= 0; --node)
    for (int i = node; i < count - 1; ++i)
      coefficients[i] -= nodes[node] * coefficients[i + 1];
  return coefficients;
}

Number approximate(const Number &x, Real (*function)(Real), Real low, Real high, Terms terms) {
  SmallVector<Real> coefficients =
      interpolate(function, low, high, Format(x).isDouble ? terms.forDouble : terms.forFloat);
  Number sum = coefficients.pop_back_val();
  for (Real coefficient : llvm::reverse(coefficients))
    sum = sum * x + coefficient;
  return sum;
}

static Number shorten(const Number &x) {
  Format format(x);
  int dropped = format.fractionBits + 1 - format.shortBits;
  return (x.bits() & -(int64_t{1} << dropped)).bitcast(x.type());
}

Extended Extended::of(const Number &x) {
  Number high = shorten(x);
  return {high, x - high};
}

Extended Extended::of(Real constant, const Number &like) {
  int shift = Format(like).shortBits - 1 - std::ilogb(constant);
  Real high = std::ldexp(std::trunc(std::ldexp(constant, shift)), -shift);
  return {like.like(high), like.like(constant - high)};
}

Extended Extended::sum(const Number &large, const Number &small) {
  Number high = shorten(large + small);
  return {high, (large - high) + small};
}

Extended Extended::operator*(const Extended &other) const {
  return sum(high * other.high, high * other.low + low * other.rounded());
}

Extended Extended::operator+(const Extended &smaller) const {
  Extended highs = sum(high, smaller.high);
  return {highs.high, highs.low + (low + smaller.low)};
}

} // namespace dcc::vulkan
