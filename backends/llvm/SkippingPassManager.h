// A way to leave one pass out of a target's fixed pipeline for code generation.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Pass.h"

namespace dcc {

class SkippingPassManager final : public llvm::legacy::PassManager {
public:
  /// `skipped` is the pass's `getPassName`. If it is empty, every pass runs.
  explicit SkippingPassManager(llvm::StringRef skipped) : skipped(skipped) {}

  void add(llvm::Pass *pass) override {
    if (!skipped.empty() && pass->getPassName() == skipped)
      delete pass;
    else
      PassManager::add(pass);
  }

private:
  llvm::StringRef skipped;
};

} // namespace dcc
