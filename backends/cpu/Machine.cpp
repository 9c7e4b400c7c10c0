#include "backends/cpu/Machine.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace dcc {

std::unique_ptr<TargetMachine> createCpuMachine(const CpuTarget &target, unsigned optLevel) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  // The cost model has chosen the gathers. Without this, AVX2 gets a branch for each lane.
  std::string features = target.isArm() ? "+fp-armv8" : "+fast-gather";
  for (const std::string &feature : target.features)
    features += ",+" + feature;
  // Undefined behaviour should fault, and not run on into whatever code comes next.
  TargetOptions options;
  options.TrapUnreachable = true;
  options.UseInitArray = true;
  Triple triple(target.triple);
  std::string unused;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, target.isArm() ? "generic" : "x86-64", features, options,
                                Reloc::PIC_, CodeModel::Small,
                                optLevel == 0 ? CodeGenOptLevel::None : CodeGenOptLevel::Default));
}

} // namespace dcc
