// Upstream's polynomial approximations flush subnormals, and so miss OpenCL's error bounds.
// The coefficients here are minimax fits for relative error, each within 0.1 ULP before rounding.
#include "backends/cpu/llvm/InlineMath.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <numbers>

using namespace mlir;
using Predicate = mlir::arith::CmpFPredicate;

namespace dcc::cpu {
namespace {

constexpr int kMantissaBits = 23;
constexpr int kExponentBias = 127;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kLog2E = std::numbers::log2e_v<float>;
/// ln 2 in two pieces. The first is short, so its product with an exponent is exact.
constexpr float kLn2High = 0.693359375F;
constexpr float kLn2Low = -2.12194440e-4F;
/// Adding this rounds a small float to an integer, which the low bits of the sum then hold.
constexpr float kRounder = 0x1.8p23F;

/// Arithmetic on floats, and on their bits, in the shape of one value.
class Floats {
public:
  Floats(ImplicitLocOpBuilder &b, Value like) : b(b), floats(like.getType()), ints(b.getI32Type()) {
    if (auto vector = dyn_cast<VectorType>(floats))
      ints = vector.clone(ints);
  }

  Value operator()(float value) {
    return createScalarOrSplatConstant(b, b.getLoc(), floats, APFloat(value));
  }
  Value integer(int32_t value) { return createScalarOrSplatConstant(b, b.getLoc(), ints, value); }

  Value add(Value x, Value y) { return arith::AddFOp::create(b, x, y); }
  Value sub(Value x, Value y) { return arith::SubFOp::create(b, x, y); }
  Value mul(Value x, Value y) { return arith::MulFOp::create(b, x, y); }
  /// `x * y + z`, fused where the processor can.
  Value mulAdd(Value x, Value y, Value z) { return LLVM::FMulAddOp::create(b, x, y, z); }
  Value compare(Predicate predicate, Value x, float y) {
    return arith::CmpFOp::create(b, predicate, x, (*this)(y));
  }
  Value select(Value condition, Value x, Value y) {
    return arith::SelectOp::create(b, condition, x, y);
  }
  Value toBits(Value x) { return arith::BitcastOp::create(b, ints, x); }
  Value fromBits(Value bits) { return arith::BitcastOp::create(b, floats, bits); }

  /// A NaN passes through.
  Value clamp(Value x, float low, float high) {
    Value below = compare(Predicate::OLT, x, low);
    x = select(below, (*this)(low), x);
    Value above = compare(Predicate::OGT, x, high);
    return select(above, (*this)(high), x);
  }

  /// The highest power's coefficient comes first.
  Value polynomial(Value x, ArrayRef<float> coefficients) {
    Value sum = (*this)(coefficients.front());
    for (float coefficient : coefficients.drop_front())
      sum = mulAdd(sum, x, (*this)(coefficient));
    return sum;
  }

  /// The same in two chains, of the even and the odd powers, each half as long.
  Value splitPolynomial(Value x, ArrayRef<float> coefficients) {
    std::array<SmallVector<float>, 2> byParity;
    for (auto [index, coefficient] : llvm::enumerate(coefficients))
      byParity[(coefficients.size() - 1 - index) % 2].push_back(coefficient);
    Value square = mul(x, x);
    Value odd = polynomial(square, byParity[1]);
    return mulAdd(odd, x, polynomial(square, byParity[0]));
  }

  /// `e^r * 2^n`, for |r| up to ln(2)/2, where `rounded` is `n + kRounder`.
  Value scaledExp(Value r, Value rounded) {
    Value rest = splitPolynomial(
        r, {1.38144672e-3F, 8.36878084e-3F, 4.16683927e-2F, 1.66665196e-1F, 4.9999994e-1F});
    Value y = mulAdd(rest, mul(r, r), r);
    y = add(y, (*this)(1));
    // Two factors, each a normal float, let the product overflow or turn subnormal correctly.
    Value biased = arith::SubIOp::create(
        b, toBits(rounded), integer(std::bit_cast<int32_t>(kRounder) - 2 * kExponentBias));
    Value half = arith::ShRUIOp::create(b, biased, integer(1));
    for (Value exponent : {half, Value(arith::SubIOp::create(b, biased, half))})
      y = mul(y, fromBits(arith::ShLIOp::create(b, exponent, integer(kMantissaBits))));
    return y;
  }

  /// Writes a positive x as `2^exponent * (1 + f)`, and `ln(1 + f)` as `f + rest`.
  struct Logarithm {
    Value exponent, f, rest;
  };
  Logarithm splitLog(Value x) {
    Value subnormal = compare(Predicate::OLT, x, std::numeric_limits<float>::min());
    Value bits = toBits(select(subnormal, mul(x, (*this)(0x1p23F)), x));
    // The exponent that leaves 1 + f between sqrt(1/2) and sqrt(2).
    Value low = integer(std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2));
    Value shift = integer(kMantissaBits);
    Value whole = arith::ShRSIOp::create(b, arith::SubIOp::create(b, bits, low), shift);
    Value mantissa =
        fromBits(arith::SubIOp::create(b, bits, arith::ShLIOp::create(b, whole, shift)));
    Value f = sub(mantissa, (*this)(1));
    Value exponent = arith::SIToFPOp::create(b, floats, whole);
    exponent = select(subnormal, sub(exponent, (*this)(kMantissaBits)), exponent);
    Value series = splitPolynomial(f, {-7.63449967e-2F, 1.27615824e-1F, -1.3160184e-1F,
                                       1.42017573e-1F, -1.66233569e-1F, 2.00012267e-1F,
                                       -2.50008196e-1F, 3.33333313e-1F, -0.5F});
    return {exponent, f, mul(mul(f, f), series)};
  }

  /// Corrects a logarithm `y` for an `x` that is not finite and positive.
  Value fixLog(Value x, Value y) {
    y = select(compare(Predicate::UGE, x, kInfinity), x, y);
    Value negative = compare(Predicate::OLT, x, 0);
    y = select(negative, (*this)(std::numeric_limits<float>::quiet_NaN()), y);
    Value zero = compare(Predicate::OEQ, x, 0);
    return select(zero, (*this)(-kInfinity), y);
  }

private:
  ImplicitLocOpBuilder &b;
  Type floats;
  Type ints;
};

} // namespace

Value buildExp(ImplicitLocOpBuilder &b, Value x) {
  Floats f(b, x);
  x = f.clamp(x, -104, 89);
  Value rounded = f.mulAdd(x, f(kLog2E), f(kRounder));
  Value n = f.sub(rounded, f(kRounder));
  Value r = f.mulAdd(n, f(-kLn2High), x);
  return f.scaledExp(f.mulAdd(n, f(-kLn2Low), r), rounded);
}

Value buildExp2(ImplicitLocOpBuilder &b, Value x) {
  Floats f(b, x);
  x = f.clamp(x, -151, 129);
  Value rounded = f.add(x, f(kRounder));
  Value fraction = f.sub(x, f.sub(rounded, f(kRounder)));
  return f.scaledExp(f.mul(fraction, f(std::numbers::ln2_v<float>)), rounded);
}

Value buildLog(ImplicitLocOpBuilder &b, Value x) {
  Floats f(b, x);
  Floats::Logarithm log = f.splitLog(x);
  Value small = f.add(log.f, f.mulAdd(log.exponent, f(kLn2Low), log.rest));
  return f.fixLog(x, f.mulAdd(log.exponent, f(kLn2High), small));
}

Value buildLog2(ImplicitLocOpBuilder &b, Value x) {
  Floats f(b, x);
  Floats::Logarithm log = f.splitLog(x);
  Value log2e = f(kLog2E);
  return f.fixLog(x, f.add(log.exponent, f.mulAdd(log.f, log2e, f.mul(log.rest, log2e))));
}

Value buildRsqrt(ImplicitLocOpBuilder &b, Value x) {
  Floats f(b, x);
  Value allLanes = arith::ConstantIntOp::create(b, -1, 16);
  Value y = LLVM::CallIntrinsicOp::create(b, x.getType(),
                                          b.getStringAttr("llvm.x86.avx512.rsqrt14.ps.512"),
                                          ValueRange{x, x, allLanes})
                .getResult(0);
  // One Newton step takes 14 bits to 28. It gives a NaN for 0 and infinity, where y is exact.
  Value root = arith::NegFOp::create(b, f.mul(x, y));
  Value error = f.mulAdd(root, y, f(1));
  Value refined = f.mulAdd(f.mul(y, f(0.5F)), error, y);
  return f.select(f.compare(Predicate::UNO, error, 0), y, refined);
}

} // namespace dcc::cpu
