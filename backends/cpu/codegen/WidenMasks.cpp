#include "backends/cpu/codegen/Tuning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace dcc::cpu {
namespace {

class MaskWidener {
public:
  MaskWidener(Function &function, unsigned lanes)
      : function(function), b(function.getContext()),
        narrow(FixedVectorType::get(b.getInt1Ty(), lanes)),
        wide(FixedVectorType::get(b.getInt32Ty(), lanes)) {}

  void run() {
    SmallVector<Instruction *> masks;
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      for (Instruction &instruction : *block)
        if (instruction.getType() == narrow)
          masks.push_back(&instruction);
    SmallVector<Use *> uses;
    for (Instruction *mask : masks)
      for (Use &use : mask->uses())
        if (auto *user = cast<Instruction>(use.getUser()); !isLogic(user))
          if (isLogic(mask) || user->getParent() != mask->getParent())
            uses.push_back(&use);
    for (Instruction *mask : masks)
      widened[mask] = widen(mask);
    for (Instruction *mask : masks)
      if (auto *phi = dyn_cast<PHINode>(mask))
        for (auto [value, block] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(widened[phi])->addIncoming(get(value), block);
    for (Use *use : uses) {
      b.SetInsertPoint(cast<Instruction>(use->getUser()));
      use->set(b.CreateIsNeg(get(use->get())));
    }
  }

private:
  bool isLogic(Instruction *mask) const {
    return mask->getType() == narrow &&
           (isa<PHINode, SelectInst, FreezeInst>(mask) || mask->isBitwiseLogicOp());
  }

  Value *get(Value *mask) {
    if (Value *known = widened.lookup(mask))
      return known;
    if (isa<Constant>(mask))
      return b.CreateSExt(mask, wide);
    // Only code that cannot be reached has no wide form yet.
    if (isa<Instruction>(mask))
      return PoisonValue::get(wide);
    IRBuilder<> top(&*function.getEntryBlock().getFirstInsertionPt());
    return widened[mask] = top.CreateSExt(mask, wide);
  }

  Value *widen(Instruction *mask) {
    b.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
    auto operand = [&](unsigned index) { return get(mask->getOperand(index)); };
    if (isa<PHINode>(mask))
      return b.CreatePHI(wide, mask->getNumOperands());
    if (mask->isBitwiseLogicOp())
      return b.CreateBinOp(cast<BinaryOperator>(mask)->getOpcode(), operand(0), operand(1));
    // Each use reads only the sign, so it is enough for that to be frozen.
    if (isa<FreezeInst>(mask))
      return b.CreateFreeze(operand(0));
    if (auto *choice = dyn_cast<SelectInst>(mask))
      return widenSelect(choice);
    if (Value *scalar = getSplatValue(mask))
      return b.CreateVectorSplat(wide->getElementCount(), b.CreateSExt(scalar, b.getInt32Ty()));
    return b.CreateSExt(mask, wide);
  }

  /// A select ignores poison on the side that it does not take, which `and` and `or` would not.
  Value *widenSelect(SelectInst *choice) {
    Value *whenTrue = get(choice->getTrueValue()), *whenFalse = get(choice->getFalseValue());
    if (choice->getCondition()->getType() != narrow)
      return b.CreateSelect(choice->getCondition(), whenTrue, whenFalse);
    Value *condition = get(choice->getCondition());
    if (auto *constant = dyn_cast<Constant>(whenFalse); constant && constant->isNullValue())
      return b.CreateAnd(condition, b.CreateFreeze(whenTrue));
    if (auto *constant = dyn_cast<Constant>(whenTrue); constant && constant->isAllOnesValue())
      return b.CreateOr(condition, b.CreateFreeze(whenFalse));
    return b.CreateSelect(b.CreateIsNeg(condition), whenTrue, whenFalse);
  }

  Function &function;
  IRBuilder<> b;
  VectorType *narrow, *wide;
  DenseMap<Value *, Value *> widened;
};

} // namespace

PreservedAnalyses WidenMasks::run(Function &function, FunctionAnalysisManager &) {
  if (unsigned lanes = function.getFnAttributeAsParsedInteger(kMaskLanesAttribute))
    MaskWidener(function, lanes).run();
  return PreservedAnalyses::none();
}

} // namespace dcc::cpu
