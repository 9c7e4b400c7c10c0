// Additions to LLVM's optimiser, for code whose lanes are threads.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace dcc::cpu {

/// On a function whose target has no registers for masks: the lanes in one of its vectors.
inline constexpr char kMaskLanesAttribute[] = "dcc-mask-lanes";

void addTuningPasses(llvm::PassBuilder &builder);

} // namespace dcc::cpu
