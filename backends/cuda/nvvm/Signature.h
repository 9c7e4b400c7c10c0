// The name and parameters of a kernel's entry, as `runtime/abi/cuda_abi.h` has them.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc::cuda {

/// The kernel's name if PTX allows it; else that name with escapes. No two names give one symbol.
std::string getSymbol(llvm::StringRef kernelName);

struct Signature {
  /// In the LLVM dialect. The last is the `abi::CudaLaunch`.
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<mlir::DictionaryAttr> attributes;
  /// For each parameter of the kernel, its first among the entry's. The launch's size, which a
  /// version may take last, has none.
  llvm::SmallVector<unsigned> positions;
  bool aggregatesByAddress = false;

  /// Reports a kernel whose parameters do not fit.
  static mlir::FailureOr<Signature> of(KernelOp kernel);
};

} // namespace dcc::cuda
