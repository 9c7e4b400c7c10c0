// Additions to LLVM's optimiser, for code whose lanes are threads.
#pragma once

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace dcc::cpu {

/// On a function whose target has no registers for masks: the lanes in one of its vectors.
inline constexpr char kMaskLanesAttribute[] = "dcc-mask-lanes";

/// Between blocks, the code generator packs a mask into narrow lanes, and unpacks it for each use.
/// This keeps masks as a comparison leaves them, with all 32 bits of a lane alike.
struct WidenMasks : llvm::PassInfoMixin<WidenMasks> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

/// C computes on bytes as ints. Where the values fit, this uses 16 bits, and so half the vectors.
struct NarrowLanes : llvm::PassInfoMixin<NarrowLanes> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

/// For a masked access that x86-64 has no instruction for, the code generator branches on each
/// lane, and data makes those branches hard to predict. This loops over the lanes that run.
struct LoopOverMasks : llvm::PassInfoMixin<LoopOverMasks> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

void addTuningPasses(llvm::PassBuilder &builder);

} // namespace dcc::cpu
