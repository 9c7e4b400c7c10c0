// A plugin of one pass, which goes wrong at each `arith.xori` in the way that its option names.
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <cstdlib>

using namespace mlir;

namespace {

struct FaultyPass : PassWrapper<FaultyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyPass)

  FaultyPass() = default;
  FaultyPass(const FaultyPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "faulty"; }

  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (op->getName().getStringRef() != "arith.xori")
        return;
      if (way == "crash")
        std::abort();
      if (way == "fail")
        signalPassFailure();
      if (way == "invalid")
        op->eraseOperand(1);
      if (way == "miscompile")
        op->setOperand(1, op->getOperand(0));
    });
  }

  Option<std::string> way{*this, "way"};
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "faulty", "1", [] { PassRegistration<FaultyPass>(); }};
}
