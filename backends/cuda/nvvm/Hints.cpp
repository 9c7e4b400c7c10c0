#include "backends/cuda/nvvm/Hints.h"
#include "backends/llvm/Unrolling.h"
#include "mlir/IR/Builders.h"
#include "passes/analysis/KernelFacts.h"
#include "runtime/abi/cuda_abi.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace dcc::cuda {

/// As a `CUfunc_cache`.
static int getCachePreference(KernelOp kernel) {
  auto name = kernel.getHintsAttr() ? kernel.getHintsAttr().getAs<StringAttr>("cache_preference")
                                    : StringAttr();
  return llvm::StringSwitch<int>(name ? name.getValue() : "")
      .Case("shared", 1)
      .Case("l1", 2)
      .Case("equal", 3)
      .Default(0);
}

void applyHints(KernelOp kernel, unsigned defaultMaxRegisters, Operation *function,
                NamedAttrList &entry) {
  Builder b(kernel);
  auto count = [&](int64_t value) { return b.getI32IntegerAttr(static_cast<int32_t>(value)); };
  int64_t registers = kernel.getCountHint("max_registers");
  if (registers != 0 || defaultMaxRegisters != 0)
    function->setAttr("nvvm.maxnreg", count(registers != 0 ? registers : defaultMaxRegisters));

  int64_t threads = kernel.getCountHint("max_threads_per_block");
  if (int64_t blocks = kernel.getCountHint("min_blocks_per_multiprocessor")) {
    function->setAttr("nvvm.minctasm", count(blocks));
    // ptxas ignores that unless it knows how large the blocks are.
    if (threads == 0)
      threads = llvm::product_of(getLikelyBlock(kernel));
  }
  if (threads != 0) {
    function->setAttr("nvvm.maxntid", b.getDenseI32ArrayAttr({static_cast<int32_t>(threads)}));
    entry.set(abi::kCudaMaxBlockThreads, count(threads));
  }
  passOnUnrolling(kernel, function);
  if (int preference = getCachePreference(kernel))
    entry.set(abi::kCudaCachePreference, count(preference));
}

} // namespace dcc::cuda
