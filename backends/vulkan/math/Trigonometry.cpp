#include "backends/vulkan/math/Functions.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace dcc::vulkan {
namespace {

constexpr Real kHalfPi = std::numbers::pi_v<Real> / 2;

/// Constants are worked out to this many binary places: enough for the largest double.
constexpr unsigned kPlaces = 1344;
constexpr unsigned kFixedWidth = 2 * kPlaces + 64;

/// `atan(1 / n)` in fixed point.
APInt inverseTangent(uint64_t n) {
  APInt sum(kFixedWidth, 0), power = APInt::getOneBitSet(kFixedWidth, kPlaces).udiv(n);
  for (uint64_t k = 1; !power.isZero(); k += 2, power = power.udiv(n * n))
    sum += k % 4 == 1 ? power.udiv(k) : -power.udiv(k);
  return sum;
}

/// In fixed point, by Machin's formula.
APInt fixedHalfPi() { return inverseTangent(5) * 8 - inverseTangent(239) * 2; }

/// An angle as `quadrant * pi/2 + rest`, where |rest| is at most about pi/4.
struct Reduced {
  Number quadrant, rest;
};

/// Cody and Waite's way: pi/2 comes in pieces whose products with the quadrant are exact.
Numbers reduceSmall(const Number &a) {
  Format format(a);
  APInt halfPi = fixedHalfPi();
  Number n = rint(a * (1 / kHalfPi)), rest = a;
  int place = -1;
  for (int bits : {format.shortBits, format.shortBits, format.shortBits, 53}) {
    place += bits;
    uint64_t piece = halfPi.extractBitsAsZExtValue(bits, kPlaces - place);
    rest = rest - n * std::ldexp(static_cast<Real>(piece), -place);
  }
  return {toInteger(n), rest};
}

/// The bits of 2/pi in words as wide as `a`, the highest first. One word of zeros leads.
Value tabulateTwoOverPi(const Number &a) {
  APInt fixed = APInt::getOneBitSet(kFixedWidth, 2 * kPlaces).udiv(fixedHalfPi());
  unsigned width = a.width(), words = Format(a).bias / width + 5;
  SmallVector<int8_t> bytes;
  for (unsigned word = 0; word < words; ++word)
    for (unsigned bit = 0; bit < width; bit += 8)
      bytes.push_back(fixed.extractBitsAsZExtValue(8, kPlaces - word * width + bit));
  return TableOp::create(a.getBuilder(), bytes, width / 8);
}

/// Payne and Hanek's way: multiplies the significand by the three words of 2/pi that matter.
Numbers reduceLarge(const Number &a) {
  ImplicitLocOpBuilder &b = a.getBuilder();
  Format format(a);
  int width = a.width();
  Number bits = a.bits();
  uint64_t one = uint64_t{1} << format.fractionBits;
  Number significand = (bits & (one - 1)) | one;
  // The bits before this one add only whole turns.
  Number first = (bits >> format.fractionBits) + (width - format.bias - format.fractionBits - 2);
  Number index = (first / width).resize(32), shift = first % width;

  Value table = tabulateTwoOverPi(a);
  auto word = [&](int n) {
    Value address = OffsetOp::create(b, table, (index + n).value(), width / 8);
    return Number(b, LoadOp::create(b, bits.type(), address));
  };
  auto window = [&](int n) {
    return (word(n) << shift) | (word(n + 1) >> 1 >> (width - 1 - shift));
  };
  Number middle = window(1), carried = multiplyHigh(significand, window(2));
  Number low = significand * middle + carried;
  Number carry(b,
               arith::CmpIOp::create(b, arith::CmpIPredicate::ult, low.value(), carried.value()));
  Number high = significand * window(0) + multiplyHigh(significand, middle) + carry.resize(width);

  // Two bits of quadrant lead. What follows is taken as signed, to round to the nearest.
  Number upper = (high << 2) | (low >> (width - 2)), lower = low << 2;
  Number negative = upper < 0;
  Number quadrant = (high >> (width - 2)).resize(32) + negative.resize(32);
  upper = select(negative, ~upper, upper);
  lower = select(negative, ~lower, lower);
  auto real = [&](const Number &integer) { return integer.to<arith::UIToFPOp>(a.type()); };
  Real unit = std::ldexp(1.0L, -width);
  Extended turn = Extended::sum(real(upper & -2048), real(upper & 2047) + real(lower) * unit);
  Number rest = (turn * Extended::of(kHalfPi * unit, a)).rounded();
  return {quadrant, select(a < INFINITY, select(negative, -rest, rest), NAN)};
}

/// For a positive angle.
Reduced reduce(const Number &a) {
  Numbers reduced = branch(
      a < (Format(a).isDouble ? 0x1p16 : 0x1p8), [&] { return reduceSmall(a); },
      [&] { return reduceLarge(a); });
  return {reduced[0], reduced[1]};
}

Number smallSin(const Number &r) {
  auto rest = [](Real z) { return (std::sin(std::sqrt(z)) / std::sqrt(z) - 1) / z; };
  Number z = r * r;
  return r + r * z * approximate(z, rest, 0, 0.62, {4, 7});
}

Number smallCos(const Number &r) {
  auto rest = [](Real z) { return -2 * std::pow(std::sin(std::sqrt(z) / 2), 2) / z; };
  Number z = r * r;
  return 1 + z * approximate(z, rest, 0, 0.62, {4, 7});
}

Number sinInQuadrant(const Number &quadrant, const Number &rest) {
  Number y = select((quadrant & 1) == 0, smallSin(rest), smallCos(rest));
  return select((quadrant & 2) == 0, y, -y);
}

/// The arcsine of `|x|` if that is `small`, and else half of its arccosine.
Number reducedAsin(const Number &x, const Number &small) {
  auto rest = [](Real z) { return (std::asin(std::sqrt(z)) / std::sqrt(z) - 1) / z; };
  Number z = select(small, x * x, 0.5 - 0.5 * abs(x));
  Number s = select(small, abs(x), sqrt(z));
  return select(z < 0, NAN, s + s * z * approximate(z, rest, 0, 0.25, {6, 13}));
}

Number subtractFrom(Real constant, const Number &x) {
  Real high = Format(x).isDouble ? Real(double(constant)) : Real(float(constant));
  return high - (x - (constant - high));
}

/// For `t` from 0 to 1.
Number smallAtan(const Number &t) {
  auto rest = [](Real z) { return (std::atan(std::sqrt(z)) / std::sqrt(z) - 1) / z; };
  Number z = t * t;
  return t + t * z * approximate(z, rest, 0, 1, {9, 21});
}

} // namespace

Number sin(const Number &x) {
  auto [quadrant, rest] = reduce(abs(x));
  Number y = sinInQuadrant(quadrant, rest);
  return select(signBit(x), -y, y);
}

Number cos(const Number &x) {
  auto [quadrant, rest] = reduce(abs(x));
  return sinInQuadrant(quadrant + 1, rest);
}

Number tan(const Number &x) {
  auto [quadrant, rest] = reduce(abs(x));
  Number even = (quadrant & 1) == 0, sine = smallSin(rest), cosine = smallCos(rest);
  Number y = select(even, sine, -cosine) / select(even, cosine, sine);
  return select(signBit(x), -y, y);
}

Number asin(const Number &x) {
  Number small = abs(x) <= 0.5, y = reducedAsin(x, small);
  return copySign(select(small, y, subtractFrom(kHalfPi, 2 * y)), x);
}

Number acos(const Number &x) {
  Number small = abs(x) <= 0.5, y = reducedAsin(x, small);
  return select(small, subtractFrom(kHalfPi, copySign(y, x)),
                select(x < 0, subtractFrom(2 * kHalfPi, 2 * y), 2 * y));
}

Number atan(const Number &x) {
  Number a = abs(x), steep = a > 1;
  Number angle = smallAtan(select(steep, 1 / a, a));
  return copySign(select(steep, subtractFrom(kHalfPi, angle), angle), x);
}

Number atan2(const Number &y, const Number &x) {
  Number rise = abs(y), run = abs(x), steep = rise > run;
  Number ratio = select(steep, run, rise) / select(steep, rise, run);
  // Two zeros or two infinities have no ratio.
  Number angle = smallAtan(select(rise == run, (rise > 0).to<arith::UIToFPOp>(x.type()), ratio));
  angle = select(steep, subtractFrom(kHalfPi, angle), angle);
  return copySign(select(signBit(x), subtractFrom(2 * kHalfPi, angle), angle), y);
}

} // namespace dcc::vulkan
