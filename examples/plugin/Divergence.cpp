// A plugin for dcc and dcc-opt. Its pass points out where the threads of a block part ways.

#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "passes/Extensions.h"
#include "passes/analysis/Variation.h"

using namespace mlir;

namespace {

struct DivergencePass final : PassWrapper<DivergencePass, OperationPass<dcc::KernelOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DivergencePass)

  StringRef getArgument() const override { return "report-divergence"; }
  StringRef getDescription() const override { return "Points out divergent branches and loops"; }

  void runOnOperation() override {
    dcc::VariationAnalysis variation(getOperation().getBody(), dcc::VariationAnalysis::acrossBlock);
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<scf::IfOp, scf::WhileOp>(op) && variation.diverges(op))
        emitRemark(op->getLoc()) << "threads part ways at this "
                                 << (isa<scf::IfOp>(op) ? "branch" : "loop");
    });
    markAllAnalysesPreserved();
  }
};

void registerEverything() {
  PassRegistration<DivergencePass>();
  // Without this, the pass runs only where --pass-at or --pass-pipeline puts it.
  dcc::extendPipeline(dcc::PipelinePoint::Inlined,
                      [](OpPassManager &pm) { pm.addPass(std::make_unique<DivergencePass>()); });
}

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "divergence", "1", registerEverything};
}
