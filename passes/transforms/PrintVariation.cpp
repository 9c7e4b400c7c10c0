#include "dialects/dotcompute/Ops.h"
#include "mlir/IR/Builders.h"
#include "passes/Passes.h"
#include "passes/analysis/Variation.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_PRINTVARIATIONPASS
#include "passes/Passes.h.inc"

namespace {

struct PrintVariationPass final : impl::PrintVariationPassBase<PrintVariationPass> {
  using Base::Base;

  void runOnOperation() override {
    Region &body = getOperation().getBody();
    VariationAnalysis variation(body, acrossBlock ? VariationAnalysis::acrossBlock
                                                  : VariationAnalysis::alongRow);
    body.walk([&](Operation *op) {
      std::string text;
      llvm::raw_string_ostream os(text);
      llvm::interleaveComma(op->getResults(), os, [&](Value result) { os << variation[result]; });
      if (!text.empty())
        op->setAttr("variation", StringAttr::get(&getContext(), text));
    });
  }
};

} // namespace
} // namespace dcc
