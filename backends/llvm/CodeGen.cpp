#include "backends/llvm/CodeGen.h"
#include "backends/llvm/SkippingPassManager.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace dcc {

static void forbidUnrolling(Module &module) {
  for (Function &function : module.getFunctionList()) {
    if (function.isDeclaration())
      continue;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
      loop->setLoopAlreadyUnrolled();
  }
}

namespace {

struct UnrollAsAsked : PassInfoMixin<UnrollAsAsked> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (unsigned copies = function.getFnAttributeAsParsedInteger(kUnrollAttribute))
      for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        if (loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified)
          addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
    return PreservedAnalyses::all();
  }
};

bool isLong(const Function &function) {
  constexpr unsigned kLong = 5000;
  return function.getInstructionCount() > kLong;
}

} // namespace

void optimize(Module &module, TargetMachine &machine, Optimization optimization,
              void (*extend)(PassBuilder &)) {
  unsigned optLevel = optimization.level;
  if (!optimization.unrolls)
    forbidUnrolling(module);
  PipelineTuningOptions tuning;
  // The lanes are threads already.
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  tuning.LoopUnrolling = optLevel >= 2 && optimization.unrolls;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraphs;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine, tuning);
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(UnrollAsAsked()); });
  if (extend)
    extend(builder);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                      OptimizationLevel::O2, OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[std::min(optLevel, 3U)]).run(module, modules);
}

std::string generateCode(Module &module, TargetMachine &machine, CodeGenFileType type) {
  // This pass's time grows as the square of a function's length.
  StringRef skipped = any_of(module, isLong) ? "Straight line strength reduction" : "";
  SmallString<0> code;
  raw_svector_ostream os(code);
  {
    // The assembly printer flushes when it is destroyed.
    SkippingPassManager passes(skipped);
    machine.addPassesToEmitFile(passes, os, nullptr, type);
    passes.run(module);
  }
  return code.str().str();
}

} // namespace dcc
