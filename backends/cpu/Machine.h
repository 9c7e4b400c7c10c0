#pragma once

#include "backends/cpu/Target.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace dcc {

/// Its code is position-independent.
std::unique_ptr<llvm::TargetMachine> createCpuMachine(const CpuTarget &target, unsigned optLevel);

} // namespace dcc
