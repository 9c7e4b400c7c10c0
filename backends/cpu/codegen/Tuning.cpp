#include "backends/cpu/codegen/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace dcc::cpu {
namespace {

/// Unrolling a loop whose length changes from thread to thread adds a branch that is as hard to
/// predict as the loop's own.
struct KeepUnevenLoops : PassInfoMixin<KeepUnevenLoops> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (loop->isInnermost() && !loop->isOutermost() &&
          evolution.hasLoopInvariantBackedgeTakenCount(loop) &&
          hasUnrollTransformation(loop) == TM_Unspecified &&
          evolution.getLoopDisposition(evolution.getBackedgeTakenCount(loop),
                                       loop->getParentLoop()) == ScalarEvolution::LoopVariant)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable", 1);
    return PreservedAnalyses::all();
  }
};

/// Two versions of a kernel may share a load of records. If its length is no power of two, the code
/// generator would carry it into their blocks one element at a time.
struct ShuffleAtLoads : PassInfoMixin<ShuffleAtLoads> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    SmallVector<std::pair<Instruction *, LoadInst *>> moves;
    for (Instruction &op : instructions(function))
      if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&op);
          shuffle && isa<Constant>(op.getOperand(1)))
        if (auto *load = dyn_cast<LoadInst>(op.getOperand(0));
            load && load->getParent() != op.getParent() &&
            !isPowerOf2_32(cast<FixedVectorType>(load->getType())->getNumElements()))
          moves.emplace_back(shuffle, load);
    for (auto [shuffle, load] : moves)
      shuffle->moveAfter(load);
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

void addTuningPasses(PassBuilder &builder) {
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (level.getSpeedupLevel() < 2)
          return;
        passes.addPass(KeepUnevenLoops());
        passes.addPass(NarrowLanes());
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase) {
        if (level.getSpeedupLevel() < 2)
          return;
        FunctionPassManager late;
        late.addPass(LoopOverMasks());
        late.addPass(ShuffleAtLoads());
        late.addPass(WidenMasks());
        late.addPass(ADCEPass());
        passes.addPass(createModuleToFunctionPassAdaptor(std::move(late)));
      });
}

} // namespace dcc::cpu
