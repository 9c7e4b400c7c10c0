#include "backends/vulkan/Passes.h"
#include "backends/vulkan/math/Functions.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using mlir::arith::FastMathFlags;

namespace dcc::vulkan {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "backends/vulkan/Passes.h.inc"

namespace {

using Formula = Number (*)(const Numbers &);

template <Number (*function)(const Number &)>
Number unary(const Numbers &x) {
  return function(x[0]);
}

template <Number (*function)(const Number &, const Number &)>
Number binary(const Numbers &x) {
  return function(x[0], x[1]);
}

/// Null if the op needs no function.
Formula findFunction(Operation *op) {
  return llvm::StringSwitch<Formula>(op->getName().getStringRef())
      .Case("arith.remf", binary<fmod>)
      .Case("math.acos", unary<acos>)
      .Case("math.acosh", unary<acosh>)
      .Case("math.asin", unary<asin>)
      .Case("math.asinh", unary<asinh>)
      .Case("math.atan", unary<atan>)
      .Case("math.atan2", binary<atan2>)
      .Case("math.atanh", unary<atanh>)
      .Case("math.cbrt", unary<cbrt>)
      .Case("math.cos", unary<cos>)
      .Case("math.cosh", unary<cosh>)
      .Case("math.erf", unary<erf>)
      .Case("math.erfc", unary<erfc>)
      .Case("math.exp", unary<exp>)
      .Case("math.exp2", unary<exp2>)
      .Case("math.expm1", unary<expm1>)
      .Case("math.log", unary<log>)
      .Case("math.log10", unary<log10>)
      .Case("math.log1p", unary<log1p>)
      .Case("math.log2", unary<log2>)
      .Case("math.powf", binary<pow>)
      .Case("math.round", unary<round>)
      .Case("math.sin", unary<sin>)
      .Case("math.sinh", unary<sinh>)
      .Case("math.tan", unary<tan>)
      .Case("math.tanh", unary<tanh>)
      .Case("math.trunc", unary<trunc>)
      .Default(nullptr);
}

bool allows(Operation *op, FastMathFlags flag) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags = flagged ? flagged.getFastMathFlagsAttr() : nullptr;
  return flags && bitEnumContainsAll(flags.getValue(), flag);
}

template <class Op = Operation *>
SmallVector<Op> collect(ModuleOp module) {
  SmallVector<Op> ops;
  module.walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// Rounding to f32 first changes no sum, product, quotient or root that is then rounded to f16.
void computeHalvesAsFloats(Operation *op) {
  if (!isa_and_present<arith::ArithDialect, math::MathDialect>(op->getDialect()) ||
      isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp, arith::ExtFOp, arith::TruncFOp>(op))
    return;
  ImplicitLocOpBuilder b(op->getLoc(), op);
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isF16())
      operand.set(arith::ExtFOp::create(b, b.getF32Type(), operand.get()));
  b.setInsertionPointAfter(op);
  for (Value result : op->getResults())
    if (result.getType().isF16()) {
      result.setType(b.getF32Type());
      auto half = arith::TruncFOp::create(b, b.getF16Type(), result);
      result.replaceAllUsesExcept(half, half);
    }
}

/// Vulkan counts only the bits of an i32.
Number countOnes(const Number &x) {
  Number count = x.resize(32).apply<math::CtPopOp>();
  if (x.width() == 64)
    count = count + (x >> 32).resize(32).apply<math::CtPopOp>();
  return count.resize(x.width());
}

Number countLeadingZeros(const Number &x) {
  Number count = x.resize(32).apply<math::CountLeadingZerosOp>();
  if (x.width() < 64)
    return (count - (32 - x.width())).resize(x.width());
  Number high = (x >> 32).resize(32);
  return select(high == 0, count + 32, high.apply<math::CountLeadingZerosOp>()).resize(64);
}

class MathExpansion {
public:
  explicit MathExpansion(ModuleOp module) : symbols(module), b(module.getLoc(), module) {}

  void expand(Operation *op) {
    b.setLoc(op->getLoc());
    b.setInsertionPoint(op);
    Numbers results = expand(op, wrap(b, op->getOperands()));
    if (results.empty())
      return;
    for (auto [old, result] : llvm::zip_equal(op->getResults(), results))
      old.replaceAllUsesWith(result.value());
    op->erase();
  }

private:
  /// Nothing if `op` stays.
  Numbers expand(Operation *op, const Numbers &x) {
    if (isa<math::ExpOp, math::LogOp, math::SinOp, math::CosOp>(op) && x[0].type().isF32() &&
        allows(op, FastMathFlags::afn))
      return {};
    if (APFloat power(0.0); isa<math::PowFOp>(op) &&
                            matchPattern(x[1].value(), m_ConstantFloat(&power)) &&
                            power.isExactlyValue(2))
      return {x[0].apply<arith::MulFOp>(x[0])};
    if (Formula formula = findFunction(op))
      return {call(op->getName().stripDialect(), formula, x)};
    return TypeSwitch<Operation *, Numbers>(op)
        .Case([&](arith::ExtFOp extension) { return extend(x[0], extension.getType()); })
        .Case([&](arith::TruncFOp truncation) { return narrow(x[0], truncation.getType()); })
        .Case([&](math::RsqrtOp) {
          return x[0].type().isF64() ? Numbers{1 / sqrt(x[0])} : Numbers{};
        })
        .Case([&](math::RoundEvenOp) {
          return x[0].type().isF64() ? Numbers{rint(x[0])} : Numbers{};
        })
        .Case([&](math::CopySignOp) { return Numbers{copySign(x[0], x[1])}; })
        .Case(
            [&](arith::RemSIOp) { return Numbers{x[0] - x[0].apply<arith::DivSIOp>(x[1]) * x[1]}; })
        .Case([&](math::CtPopOp) { return Numbers{countOnes(x[0])}; })
        .Case([&](math::CountLeadingZerosOp) { return Numbers{countLeadingZeros(x[0])}; })
        .Case([&](math::CountTrailingZerosOp) { return Numbers{countOnes(~x[0] & (x[0] - 1))}; })
        .Case(
            [&](arith::MulUIExtendedOp) { return Numbers{x[0] * x[1], multiplyHigh(x[0], x[1])}; })
        .Case([&](arith::MulSIExtendedOp) {
          Number excess = select(x[0] < 0, x[1], 0) + select(x[1] < 0, x[0], 0);
          return Numbers{x[0] * x[1], multiplyHigh(x[0], x[1]) - excess};
        })
        .Default(Numbers{});
  }

  // A device's own conversions of f16 may round either way, and drop subnormals.
  Numbers extend(const Number &x, Type result) {
    if (!x.type().isF16())
      return {};
    Number single = call("from_half", unary<floatFromHalf>, {x.bits().resize(32)});
    return {result.isF32() ? single : single.to<arith::ExtFOp>(result)};
  }

  Numbers narrow(const Number &x, Type result) {
    if (!result.isF16())
      return {};
    return {call("to_half", unary<halfFromFloat>, {x}).resize(16).bitcast(result)};
  }

  Number call(StringRef name, Formula formula, const Numbers &x) {
    SmallVector<Value> operands = unwrap(x);
    std::string symbol = ("dc_" + name + (x[0].type().isF64() ? "_f64" : "")).str();
    func::FuncOp &function = functions[symbol];
    if (!function)
      function = define(symbol, formula, ValueRange(operands).getTypes());
    return {b, func::CallOp::create(b, function, operands).getResult(0)};
  }

  func::FuncOp define(StringRef symbol, Formula formula, TypeRange parameters) {
    ImplicitLocOpBuilder body(b.getUnknownLoc(), b.getContext());
    auto function = func::FuncOp::create(body, symbol, body.getFunctionType(parameters, {}));
    function.setPrivate();
    body.setInsertionPointToStart(function.addEntryBlock());
    Number result = formula(wrap(body, function.getArguments()));
    func::ReturnOp::create(body, result.value());
    function.setType(body.getFunctionType(parameters, result.type()));
    symbols.insert(function);
    return function;
  }

  SymbolTable symbols;
  ImplicitLocOpBuilder b;
  llvm::StringMap<func::FuncOp> functions;
};

/// Vulkan promises a quotient only if the divisor and its reciprocal are both normal. Scaling the
/// two operands alike loses no bits that could reach the result.
void keepDivisorInRange(arith::DivFOp division) {
  APFloat known(0.0F);
  if (!division.getType().isF32() || allows(division, FastMathFlags::arcp) ||
      (matchPattern(division.getRhs(), m_ConstantFloat(&known)) && std::abs(ilogb(known)) < 126))
    return;
  ImplicitLocOpBuilder b(division.getLoc(), division);
  Number size = abs(Number(b, division.getRhs()));
  Number factor = select(size > 0x1p126, 0.25, select(size < 0x1p-126, 0x1p24, size.like(1)));
  for (OpOperand &operand : division->getOpOperands())
    operand.set((Number(b, operand.get()) * factor).value());
}

void fuseMultiplyAdd(Operation *sum) {
  if (!isa<arith::AddFOp, arith::SubFOp>(sum) || !allows(sum, FastMathFlags::contract))
    return;
  for (unsigned side : {0, 1}) {
    auto product = sum->getOperand(side).getDefiningOp<arith::MulFOp>();
    if (!product || !product->hasOneUse() || !allows(product, FastMathFlags::contract))
      continue;
    ImplicitLocOpBuilder b(sum->getLoc(), sum);
    Number factor(b, product.getLhs()), addend(b, sum->getOperand(1 - side));
    if (Number &subtracted = side == 0 ? addend : factor; isa<arith::SubFOp>(sum))
      subtracted = -subtracted;
    sum->replaceAllUsesWith(math::FmaOp::create(b, factor.value(), product.getRhs(), addend.value(),
                                                product.getFastmath()));
    sum->erase();
    product.erase();
    return;
  }
}

struct ExpandMathPass final : impl::ExpandMathPassBase<ExpandMathPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    llvm::for_each(collect(module), computeHalvesAsFloats);
    MathExpansion expansion(module);
    for (Operation *op : collect(module))
      expansion.expand(op);
    llvm::for_each(collect<arith::DivFOp>(module), keepDivisorInRange);
    if (getTraits(target).reassociates)
      llvm::for_each(collect(module), fuseMultiplyAdd);
  }
};

} // namespace
} // namespace dcc::vulkan
