#include "backends/cpu/codegen/Tuning.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace dcc::cpu {
namespace {

/// With fewer, a branch for each is no slower.
constexpr unsigned kFewestLanes = 8;
/// For AVX2, LLVM 22 turns an integer into the wrong mask unless its width is a power of two, and
/// at most this.
constexpr unsigned kMostLanes = 64;
constexpr uint64_t kPageBytes = 4096;

/// The operands of `llvm.masked.load` or `llvm.masked.store`.
struct MaskedAccess {
  explicit MaskedAccess(IntrinsicInst *call)
      : call(call), isStore(call->getIntrinsicID() == Intrinsic::masked_store),
        address(call->getArgOperand(isStore ? 1 : 0)), mask(call->getArgOperand(isStore ? 2 : 1)),
        value(call->getArgOperand(isStore ? 0 : 2)), type(cast<FixedVectorType>(value->getType())) {
  }

  IntrinsicInst *call;
  bool isStore;
  Value *address, *mask;
  /// What is stored, or what idle lanes get.
  Value *value;
  FixedVectorType *type;
};

bool isWorthLoop(const MaskedAccess &access, const TargetTransformInfo &target) {
  unsigned lanes = access.type->getNumElements();
  return !isa<Constant>(access.mask) && lanes >= kFewestLanes && lanes <= kMostLanes &&
         !(access.isStore ? target.isLegalMaskedStore(access.type, Align(), 0)
                          : target.isLegalMaskedLoad(access.type, Align(), 0));
}

/// `mask` cut to `lanes`, or filled up with idle ones.
Value *withLanes(IRBuilder<> &b, Value *mask, unsigned lanes) {
  unsigned has = cast<FixedVectorType>(mask->getType())->getNumElements();
  SmallVector<int> picks;
  for (unsigned lane : seq(lanes))
    picks.push_back(static_cast<int>(std::min(lane, has)));
  return b.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()), picks);
}

/// Whether one plain access will do. A load cannot fault within the page of a lane that runs.
Value *fitsOneAccess(IRBuilder<> &b, const MaskedAccess &access, Value *bits) {
  if (access.isStore)
    return b.CreateICmpEQ(bits, b.getInt(APInt::getLowBitsSet(bits->getType()->getIntegerBitWidth(),
                                                              access.type->getNumElements())));
  Value *inPage = b.CreateAnd(b.CreatePtrToInt(access.address, b.getInt64Ty()), kPageBytes - 1);
  uint64_t bytes = access.type->getPrimitiveSizeInBits().getFixedValue() / 8;
  return b.CreateLogicalAnd(b.CreateIsNotNull(bits),
                            b.CreateICmpULE(inPage, b.getInt64(kPageBytes - bytes)));
}

/// Copies the elements that `bits` names, before `end`.
void copyLanes(Instruction *end, Value *bits, Type *element, Value *to, Value *from) {
  BasicBlock *entry = end->getParent();
  BasicBlock *test = SplitBlock(entry, end), *body = SplitBlock(test, end),
             *exit = SplitBlock(body, end);
  IRBuilder<> b(test->getTerminator());
  PHINode *left = b.CreatePHI(bits->getType(), 2);
  ReplaceInstWithInst(test->getTerminator(),
                      BranchInst::Create(body, exit, b.CreateIsNotNull(left)));
  body->getTerminator()->setSuccessor(0, test);
  b.SetInsertPoint(body->getTerminator());
  Value *lane = b.CreateZExtOrTrunc(b.CreateBinaryIntrinsic(Intrinsic::cttz, left, b.getTrue()),
                                    b.getInt64Ty());
  Value *loaded = b.CreateAlignedLoad(element, b.CreateGEP(element, from, lane), Align());
  b.CreateAlignedStore(loaded, b.CreateGEP(element, to, lane), Align());
  left->addIncoming(bits, entry);
  left->addIncoming(b.CreateAnd(left, b.CreateSub(left, ConstantInt::get(left->getType(), 1))),
                    body);
}

/// The vector crosses blocks in `room`, since the code generator takes one of odd length apart.
void expand(const MaskedAccess &access, AllocaInst *room) {
  IRBuilder<> b(access.call);
  unsigned lanes = access.type->getNumElements();
  Value *mask = withLanes(b, access.mask, llvm::bit_ceil(lanes));
  Value *bits = b.CreateFreeze(b.CreateBitCast(mask, b.getIntNTy(llvm::bit_ceil(lanes))));
  if (access.isStore)
    b.CreateAlignedStore(access.value, room, room->getAlign());
  Instruction *atOnce = nullptr, *inTurn = nullptr;
  SplitBlockAndInsertIfThenElse(fitsOneAccess(b, access, bits), access.call->getIterator(), &atOnce,
                                &inTurn);
  copyLanes(inTurn, bits, access.type->getElementType(), access.isStore ? access.address : room,
            access.isStore ? room : access.address);
  if (access.isStore) {
    b.SetInsertPoint(atOnce);
    b.CreateAlignedStore(b.CreateAlignedLoad(access.type, room, room->getAlign()), access.address,
                         Align());
    return;
  }
  b.SetInsertPoint(access.call);
  PHINode *source = b.CreatePHI(room->getType(), 2);
  source->addIncoming(access.address, atOnce->getParent());
  source->addIncoming(room, inTurn->getParent());
  // Volatile, since it may read past an object's end.
  Value *whole = b.CreateAlignedLoad(access.type, source, Align(), /*isVolatile=*/true);
  access.call->replaceAllUsesWith(b.CreateSelect(
      withLanes(b, b.CreateBitCast(bits, mask->getType()), lanes), whole, access.value));
}

} // namespace

PreservedAnalyses LoopOverMasks::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  const TargetTransformInfo &target = analyses.getResult<TargetIRAnalysis>(function);
  SmallVector<IntrinsicInst *> calls;
  for (Instruction &op : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&op))
      if (is_contained({Intrinsic::masked_load, Intrinsic::masked_store}, call->getIntrinsicID()) &&
          isWorthLoop(MaskedAccess(call), target))
        calls.push_back(call);
  DenseMap<Type *, AllocaInst *> rooms;
  for (IntrinsicInst *call : calls) {
    MaskedAccess access(call);
    AllocaInst *&room = rooms[access.type];
    if (!room) {
      room = IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(access.type);
      // More would have the function realign its stack.
      room->setAlignment(Align(16));
    }
    expand(access, room);
    call->eraseFromParent();
  }
  return calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace dcc::cpu
