// LLVM's optimiser and code generator, for any target.
#pragma once

#include "llvm/Support/CodeGen.h"

#include <string>

namespace llvm {
class Module;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace dcc {

/// On a function: how many times its innermost loops are unrolled.
inline constexpr char kUnrollAttribute[] = "dcc-unroll";

struct Optimization {
  unsigned level = 3;
  /// If false, each loop is marked to stay rolled, for LLVM and for ptxas.
  bool unrolls = true;
};

/// `extend` may add passes to the pipeline.
void optimize(llvm::Module &module, llvm::TargetMachine &machine, Optimization optimization,
              void (*extend)(llvm::PassBuilder &) = nullptr);

std::string generateCode(llvm::Module &module, llvm::TargetMachine &machine,
                         llvm::CodeGenFileType type);

} // namespace dcc
