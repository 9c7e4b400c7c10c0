#include "backends/cpu/Passes.h"
#include "backends/cpu/llvm/InlineMath.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_LOWERMATHPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// The C function that computes `op` for doubles; empty if LLVM has instructions for it.
StringRef getLibraryName(Operation *op) {
  using namespace math;
  if (isa<PowFOp>(op))
    return "pow";
  bool transcendental = isa<SinOp, CosOp, TanOp, AsinOp, AcosOp, AtanOp, Atan2Op, SinhOp, CoshOp,
                            TanhOp, AsinhOp, AcoshOp, AtanhOp, ExpOp, Exp2Op, ExpM1Op, LogOp,
                            Log2Op, Log10Op, Log1pOp, CbrtOp, ErfOp, ErfcOp>(op);
  return transcendental ? op->getName().stripDialect() : "";
}

Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// `x` to a whole power of up to 8, by squaring; null for any other exponent.
Value buildSmallPower(ImplicitLocOpBuilder &b, Value x, Value exponent) {
  constexpr int64_t kMaxPower = 8;
  APFloat constant(0.0);
  if (!matchPattern(exponent, m_ConstantFloat(&constant)) || !constant.isInteger() ||
      constant.convertToDouble() < 1 || constant.convertToDouble() > kMaxPower)
    return {};
  auto power = static_cast<unsigned>(constant.convertToDouble());
  Value result = x;
  for (unsigned bit = llvm::bit_floor(power) / 2; bit != 0; bit /= 2) {
    result = arith::MulFOp::create(b, result, result);
    if ((power & bit) != 0)
      result = arith::MulFOp::create(b, result, x);
  }
  return result;
}

/// glibc's cube root can be 3 ULP out, and one Newton step brings it within OpenCL's 2.
Value refineCubeRoot(ImplicitLocOpBuilder &b, Value x, Value y) {
  APFloat three = b.getFloatAttr(getElementTypeOrSelf(x), 3).getValue();
  Value quotient = arith::DivFOp::create(b, x, arith::MulFOp::create(b, y, y));
  Value excess = arith::SubFOp::create(b, y, quotient);
  Value step = arith::DivFOp::create(
      b, excess, createScalarOrSplatConstant(b, b.getLoc(), x.getType(), three));
  // Zero and infinity, which are exact, give a NaN.
  Value exact = arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, step, step);
  return arith::SelectOp::create(b, exact, y, arith::SubFOp::create(b, y, step));
}

class MathLowering {
public:
  MathLowering(ModuleOp module, unsigned vectorBits, bool hasLibmvec)
      : symbols(module), vectorBits(vectorBits), hasLibmvec(hasLibmvec) {}

  /// Null if `op` is left to LLVM.
  Value lower(Operation *op) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto rsqrt = dyn_cast<math::RsqrtOp>(op))
      return canEstimate(rsqrt) ? buildRsqrt(b, rsqrt.getOperand()) : Value();
    if (getLibraryName(op).empty())
      return {};
    Type type = op->getResult(0).getType();
    if (!getElementTypeOrSelf(type).isF16())
      return build(b, op, op->getOperands());
    auto wide = llvm::map_to_vector(op->getOperands(), [&](Value half) -> Value {
      return arith::ExtFOp::create(b, withElement(type, b.getF32Type()), half);
    });
    return arith::TruncFOp::create(b, type, build(b, op, wide));
  }

private:
  /// Strict code keeps `1 / sqrt`, whose bits do not depend on the processor.
  [[nodiscard]] bool canEstimate(math::RsqrtOp op) const {
    return vectorBits == 512 &&
           op.getType() == VectorType::get(16, Float32Type::get(op.getContext())) &&
           bitEnumContainsAny(op.getFastmath(), arith::FastMathFlags::contract);
  }

  Value build(ImplicitLocOpBuilder &b, Operation *op, ValueRange operands) {
    Value x = operands.front();
    if (isa<math::PowFOp>(op))
      if (Value power = buildSmallPower(b, x, operands.back()))
        return power;
    auto *inlined = TypeSwitch<Operation *, decltype(&buildExp)>(op)
                        .Case([](math::ExpOp) { return buildExp; })
                        .Case([](math::Exp2Op) { return buildExp2; })
                        .Case([](math::LogOp) { return buildLog; })
                        .Case([](math::Log2Op) { return buildLog2; })
                        .Default(nullptr);
    bool isFloat = getElementTypeOrSelf(x).isF32();
    if (inlined && isFloat)
      return inlined(b, x);
    std::string name = getLibraryName(op).str() + (isFloat ? "f" : "");
    Value y = !isa<VectorType>(x.getType()) ? call(b, name, operands)
              : hasLibmvec                  ? callVector(b, name, operands)
                                            : callEachLane(b, name, operands);
    return isa<math::CbrtOp>(op) ? refineCubeRoot(b, x, y) : y;
  }

  Value callEachLane(ImplicitLocOpBuilder &b, StringRef name, ValueRange operands) {
    Value result = operands.front();
    for (int64_t lane : llvm::seq(cast<VectorType>(result.getType()).getNumElements())) {
      Value one = call(b, name, llvm::map_to_vector(operands, [&](Value operand) -> Value {
                         return vector::ExtractOp::create(b, operand, lane);
                       }));
      result = vector::InsertOp::create(b, one, result, lane);
    }
    return result;
  }

  /// Calls libmvec once for each register's worth. A short vector is padded with its own lanes.
  Value callVector(ImplicitLocOpBuilder &b, StringRef name, ValueRange operands) {
    auto type = cast<VectorType>(operands.front().getType());
    int64_t length = type.getNumElements();
    int64_t bits = std::clamp<int64_t>(length * type.getElementTypeBitWidth(), 128, vectorBits);
    int64_t lanes = bits / type.getElementTypeBitWidth();
    // The x86-64 vector function ABI names SSE b, AVX2 d and AVX-512 e.
    char isa = StringRef("bd e")[bits / 128 - 1];
    std::string mangled =
        llvm::formatv("_ZGV{0}N{1}{2}_{3}", isa, lanes, std::string(operands.size(), 'v'), name);
    auto shuffle = [&](Value low, Value high, int64_t count, auto source) -> Value {
      return vector::ShuffleOp::create(b, low, high, llvm::map_to_vector(llvm::seq(count), source));
    };

    Value result = operands.front();
    for (int64_t first = 0; first < length; first += lanes) {
      Value piece = call(b, mangled, llvm::map_to_vector(operands, [&](Value operand) {
                           return shuffle(operand, operand, lanes,
                                          [&](int64_t i) { return (first + i) % length; });
                         }));
      piece = shuffle(piece, piece, length, [&](int64_t i) { return i % lanes; });
      result =
          shuffle(result, piece, length, [&](int64_t i) { return i < first ? i : length + i; });
    }
    return result;
  }

  Value call(ImplicitLocOpBuilder &b, StringRef name, ValueRange operands) {
    auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
    if (!function) {
      OpBuilder detached(b.getContext());
      auto type = LLVM::LLVMFunctionType::get(operands.front().getType(),
                                              llvm::to_vector(operands.getTypes()));
      function = LLVM::LLVMFuncOp::create(detached, b.getUnknownLoc(), name, type);
      // No kernel can read errno, so LLVM may merge and hoist the calls.
      auto none = LLVM::ModRefInfo::NoModRef;
      function.setMemoryEffectsAttr(
          LLVM::MemoryEffectsAttr::get(b.getContext(), none, none, none, none, none, none));
      function.setNoUnwind(true);
      function.setWillReturn(true);
      symbols.insert(function);
    }
    return LLVM::CallOp::create(b, function, operands).getResult();
  }

  SymbolTable symbols;
  unsigned vectorBits;
  bool hasLibmvec;
};

struct LowerMathPass final : impl::LowerMathPassBase<LowerMathPass> {
  using Base::Base;

  void runOnOperation() override {
    if (!llvm::is_contained({128U, 256U, 512U}, vectorBits.getValue())) {
      emitError(getOperation().getLoc(), "vector-bits is 128, 256 or 512");
      return signalPassFailure();
    }
    MathLowering lowering(getOperation(), vectorBits, libmvec);
    getOperation().walk([&](Operation *op) {
      if (Value lowered = lowering.lower(op)) {
        op->getResult(0).replaceAllUsesWith(lowered);
        op->erase();
      }
    });
  }
};

} // namespace
} // namespace dcc::cpu
