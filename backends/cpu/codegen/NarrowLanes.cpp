#include "backends/cpu/codegen/Tuning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace dcc::cpu {
namespace {

constexpr unsigned kWideBits = 32, kNarrowBits = 16;
/// Fewer would not fill a register.
constexpr unsigned kFewestLanes = 16;

/// A vector of `i32` whose values fit in 16 bits, with or without a sign.
struct Narrow {
  ConstantRange range;
  /// Its low bits.
  Value *bits;

  [[nodiscard]] bool fits(bool isSigned) const {
    return (isSigned ? range.getMinSignedBits() : range.getActiveBits()) <= kNarrowBits;
  }
};

class Narrower {
public:
  explicit Narrower(LLVMContext &context) : b(context) {}

  void visit(Instruction &op) {
    auto *type = dyn_cast<FixedVectorType>(op.getType());
    if (!type || !type->isIntOrIntVectorTy(kWideBits) || type->getNumElements() < kFewestLanes)
      return;
    b.SetInsertPoint(&op);
    if (std::optional<Narrow> narrow = build(op);
        narrow && (narrow->fits(false) || narrow->fits(true)))
      op.replaceAllUsesWith(extend(*narrow, type));
  }

private:
  Value *extend(const Narrow &narrow, Type *type) {
    Value *wide = b.CreateIntCast(narrow.bits, type, /*isSigned=*/!narrow.fits(false));
    known.insert_or_assign(wide, narrow);
    return wide;
  }

  std::optional<Narrow> find(Value *value) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Type *type = value->getType()->getWithNewBitWidth(kNarrowBits);
    if (const APInt *constant; match(value, PatternMatch::m_APInt(constant)))
      return Narrow{*constant, ConstantInt::get(type, constant->trunc(kNarrowBits))};
    if (!isa<ZExtInst, SExtInst>(value))
      return std::nullopt;
    auto *extension = cast<CastInst>(value);
    unsigned bits = extension->getSrcTy()->getScalarSizeInBits();
    if (bits > kNarrowBits)
      return std::nullopt;
    return Narrow{ConstantRange::getFull(bits).castOp(extension->getOpcode(), kWideBits),
                  b.CreateIntCast(extension->getOperand(0), type, isa<SExtInst>(value))};
  }

  /// The result's low bits are right. It may not fit, and then is left as dead code.
  std::optional<Narrow> build(Instruction &op) {
    auto *call = dyn_cast<IntrinsicInst>(&op);
    bool isAbs = call && call->getIntrinsicID() == Intrinsic::abs;
    if (!isAbs && !isa<BinaryOperator, SelectInst, MinMaxIntrinsic>(op))
      return std::nullopt;
    unsigned first = isa<SelectInst>(op) ? 1 : 0;
    std::optional<Narrow> lhs = find(op.getOperand(first));
    std::optional<Narrow> rhs = isAbs ? lhs : find(op.getOperand(first + 1));
    if (!lhs || !rhs)
      return std::nullopt;
    auto bothFit = [&](bool isSigned) { return lhs->fits(isSigned) && rhs->fits(isSigned); };

    if (isa<SelectInst>(op))
      return Narrow{lhs->range.unionWith(rhs->range),
                    b.CreateSelect(op.getOperand(0), lhs->bits, rhs->bits)};
    if (isAbs && bothFit(true))
      return Narrow{lhs->range.abs(),
                    b.CreateBinaryIntrinsic(Intrinsic::abs, lhs->bits, b.getFalse())};
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&op); extreme && bothFit(extreme->isSigned()))
      return Narrow{ConstantRange::intrinsic(call->getIntrinsicID(), {lhs->range, rhs->range}),
                    b.CreateBinaryIntrinsic(call->getIntrinsicID(), lhs->bits, rhs->bits)};
    auto *binary = dyn_cast<BinaryOperator>(&op);
    if (!binary || !keepsLowBits(binary->getOpcode(), *lhs, *rhs))
      return std::nullopt;
    return Narrow{lhs->range.binaryOp(binary->getOpcode(), rhs->range),
                  b.CreateBinOp(binary->getOpcode(), lhs->bits, rhs->bits)};
  }

  /// Whether the operation on the operands' low bits gives the low bits of its result.
  static bool keepsLowBits(Instruction::BinaryOps opcode, const Narrow &lhs, const Narrow &rhs) {
    using enum Instruction::BinaryOps;
    if (Instruction::isShift(opcode))
      return rhs.range.getUnsignedMax().ult(kNarrowBits) &&
             (opcode == Shl || lhs.fits(opcode == AShr));
    // A divisor that is no positive constant could make the narrow division fault.
    if (Instruction::isIntDivRem(opcode))
      return rhs.range.isSingleElement() && rhs.range.isAllPositive() && rhs.fits(true) &&
             lhs.fits(opcode == SDiv || opcode == SRem);
    return true;
  }

  IRBuilder<> b;
  DenseMap<Value *, Narrow> known;
};

} // namespace

PreservedAnalyses NarrowLanes::run(Function &function, FunctionAnalysisManager &) {
  Narrower narrower(function.getContext());
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &op : *block)
      narrower.visit(op);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace dcc::cpu
