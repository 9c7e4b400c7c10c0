#include "backends/opencl/Requirements.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc {

static bool needsExtendedAtomics(Operation *op) {
  auto update = dyn_cast<AtomicOp>(op);
  return update && update.getType().isInteger() &&
         !llvm::is_contained({AtomicKind::Add, AtomicKind::Sub, AtomicKind::Exchange},
                             update.getKind());
}

OpenClRequirements OpenClRequirements::of(KernelOp kernel) {
  KernelFacts facts = KernelFacts::of(kernel);
  OpenClRequirements needs{{}, facts.sharedBytes, facts.localBytes, 0, facts.usesDynamicShared};
  auto noteDouble = [&](Float64Type) { needs.extensions.insert("cl_khr_fp64"); };
  kernel.getFunctionType().walk(noteDouble);
  kernel.walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      type.walk(noteDouble);
    needs.synchronizes |= isa<BarrierOp>(op);
    needs.hasLoopWithoutBarrier |= isa<scf::WhileOp>(op) && !containsOp<BarrierOp>(op);
    if (auto table = dyn_cast<TableOp>(op))
      needs.constantBytes += std::ssize(table.getBytes());
    if (isa<AtomicOp, CompareExchangeOp>(op) && sizeOf(op->getResult(0).getType()) == 8)
      needs.extensions.insert(needsExtendedAtomics(op) ? "cl_khr_int64_extended_atomics"
                                                       : "cl_khr_int64_base_atomics");
  });
  return needs;
}

} // namespace dcc
