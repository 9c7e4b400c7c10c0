#include "backends/cuda/nvvm/Versions.h"
#include "backends/cuda/dialect/Ops.h"
#include "backends/specialize/Version.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "runtime/abi/cuda_abi.h"

using namespace mlir;

namespace dcc::cuda {

using specialize::Triple;
using specialize::Version;

/// A span that is `noalias` and `readonly` is loaded through the non-coherent cache.
static void describeSpans(KernelOp kernel, const Signature &signature,
                          FunctionOpInterface function) {
  using LLVM::LLVMDialect;
  Builder b(kernel);
  WrittenSpans written(kernel);
  // LLVM moves the accesses of a `noalias` pointer across a barrier.
  bool isAlone = !anyOp(
      kernel, [](Operation *op) { return isa<CudaDialect>(op->getDialect()) || isBarrier(op); });
  kernel.walk([&](DataOp data) {
    unsigned position = signature.positions[cast<BlockArgument>(data.getSpan()).getArgNumber()];
    function.setArgAttr(position, LLVMDialect::getAlignAttrName(),
                        b.getI64IntegerAttr(abi::kCudaVersionAlignment));
    if (written.excludes(data))
      function.setArgAttr(position, LLVMDialect::getReadonlyAttrName(), b.getUnitAttr());
    if (written.excludes(data) || isAlone)
      function.setArgAttr(position, LLVMDialect::getNoAliasAttrName(), b.getUnitAttr());
  });
}

void applyVersion(KernelOp kernel, const Signature &signature, FunctionOpInterface function,
                  NamedAttrList &entry) {
  std::optional<Version> version = Version::of(kernel);
  if (!version)
    return;
  describeSpans(kernel, signature, function);
  Builder b(kernel);
  auto set = [&](const Twine &name, int32_t value) {
    if (value != 0)
      entry.set(name.str(), b.getI32IntegerAttr(value));
  };
  auto setEach = [&](StringRef name, const Triple &values) {
    for (auto [axis, value] : llvm::enumerate(values))
      set(name + Twine(axis), value);
  };
  const specialize::Coarsening &coarsening = version->coarsening;
  setEach(abi::kCudaNeedsBlock, version->block);
  for (int32_t parameter : version->multiples)
    set(abi::kCudaNeedsMultiple + Twine(parameter), coarsening.factors[0]);
  set(abi::kCudaMinThreads, version->minThreads);
  if (version->merged == Version::Merged::Blocks)
    setEach(abi::kCudaMergedBlocks, coarsening.factors);
  if (version->merged != Version::Merged::Threads)
    return;
  setEach(abi::kCudaMergedThreads, coarsening.factors);
  setEach(abi::kCudaGroup, version->group);
  set(abi::kCudaSpacing, coarsening.spacing);
  set(abi::kCudaStrides, coarsening.strides ? 1 : 0);
}

} // namespace dcc::cuda
