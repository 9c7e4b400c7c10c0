#include "backends/cuda/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace dcc::cuda {
namespace {

/// LLVM's budget unrolls only the smallest loops four times, which is what keeps loads in flight.
struct UnrollCountedLoops : PassInfoMixin<UnrollCountedLoops> {
  static constexpr unsigned kCopies = 4;
  /// LLVM may unroll a loop of so few trips whole.
  static constexpr unsigned kFewTrips = 64;
  static constexpr size_t kMaxInstructions = 160;

  static bool isWorthwhile(const Loop &loop, ScalarEvolution &evolution) {
    if (loop.getNumBlocks() != 1 || loop.getHeader()->size() > kMaxInstructions ||
        hasUnrollTransformation(&loop) != TM_Unspecified)
      return false;
    bool synchronises = any_of(*loop.getHeader(), [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return instruction.isAtomic() ||
             (call && (call->isConvergent() || call->mayHaveSideEffects()));
    });
    unsigned mostTrips = evolution.getSmallConstantMaxTripCount(&loop);
    bool isLong = mostTrips == 0 || mostTrips > kFewTrips;
    return !synchronises && isLong && evolution.hasLoopInvariantBackedgeTakenCount(&loop);
  }

  static void requestUnrolling(Loop &loop) {
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", kCopies);
    // Without a follow-up of its own, the result would be marked so that ptxas unrolls it no
    // further.
    LLVMContext &context = loop.getHeader()->getContext();
    MDNode *ends = MDNode::get(context, MDString::get(context, "llvm.loop.mustprogress"));
    MDNode *followUp =
        MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.followup_unrolled"), ends});
    loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, followUp));
  }

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (isWorthwhile(*loop, evolution))
        requestUnrolling(*loop);
    return PreservedAnalyses::all();
  }
};

/// LLVM prefers to zero-extend an index that is not negative. The code generator then cannot carry
/// the extension through signed arithmetic, and computes each address of a loop afresh.
struct SignExtendIndices : PassInfoMixin<SignExtendIndices> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &wide : make_early_inc_range(instructions(function)))
      if (isa<ZExtInst>(wide) && wide.hasNonNeg() &&
          isa<OverflowingBinaryOperator>(wide.getOperand(0))) {
        auto *replacement =
            new SExtInst(wide.getOperand(0), wide.getType(), "", wide.getIterator());
        replacement->setDebugLoc(wide.getDebugLoc());
        wide.replaceAllUsesWith(replacement);
        wide.eraseFromParent();
      }
    return PreservedAnalyses::none();
  }
};

/// An estimate of `rsqrt` takes three more instructions if its operand can be subnormal.
struct SkipSubnormals : PassInfoMixin<SkipSubnormals> {
  static bool isAboveSubnormals(const Value *value, const SimplifyQuery &query) {
    using namespace PatternMatch;
    Value *rest = nullptr;
    const APFloat *floor = nullptr;
    return match(value, m_c_FAdd(m_Value(rest), m_APFloat(floor))) && floor->isNormal() &&
           !floor->isNegative() && cannotBeOrderedLessThanZero(rest, query);
  }

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
          call && call->getIntrinsicID() == Intrinsic::nvvm_rsqrt_approx_f &&
          isAboveSubnormals(call->getArgOperand(0), function.getDataLayout()))
        call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
            function.getParent(), Intrinsic::nvvm_rsqrt_approx_ftz_f));
    return PreservedAnalyses::none();
  }
};

} // namespace

void addTuningPasses(PassBuilder &builder) {
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (level.getSpeedupLevel() >= 2)
          passes.addPass(UnrollCountedLoops());
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(createModuleToFunctionPassAdaptor(SignExtendIndices()));
        passes.addPass(createModuleToFunctionPassAdaptor(SkipSubnormals()));
      });
}

} // namespace dcc::cuda
