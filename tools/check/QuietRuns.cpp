#include "tools/check/QuietRuns.h"

#include "dialects/source/Ops.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/Pass.h"
#include "tools/cache/Inputs.h"

using namespace mlir;

namespace dcc::check {

/// These run a kernel's threads. They change nothing, and use its source only for their reports.
constexpr StringLiteral kCostlyPasses[] = {"dc-check-barriers", "dc-check-races"};

static std::string digest(Operation *op, bool withLocations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream,
            OpPrintingFlags().useLocalScope().assumeVerified().enableDebugInfo(withLocations));
  return cache::digest(text);
}

QuietRuns::QuietRuns(ModuleOp module, Memo &memo)
    : context(*module.getContext()), memo(memo), earlier(std::exchange(memo.quietRuns, {})) {
  for (source::FactsOp facts : module.getOps<source::FactsOp>())
    for (source::PragmaOp pragma : facts.getOps<source::PragmaOp>())
      pragmas += digest(pragma, /*withLocations=*/false);
  context.registerActionHandler(
      [this](function_ref<void()> execute, const tracing::Action &action) {
        const auto *run = dyn_cast<PassExecutionAction>(&action);
        if (run && llvm::is_contained(kCostlyPasses, run->getPass().getArgument()))
          runUnlessQuiet(run->getPass().getArgument(), run->getOp(), execute);
        else
          execute();
      });
}

QuietRuns::~QuietRuns() { context.registerActionHandler(nullptr); }

void QuietRuns::runUnlessQuiet(StringRef pass, Operation *kernel, function_ref<void()> execute) {
  // A pragma may be what keeps a rule quiet, and then it matters where the kernel is.
  std::string key = pass.str() + digest(kernel, /*withLocations=*/!pragmas.empty()) + pragmas;
  bool isQuiet = true;
  if (!earlier.contains(key)) {
    // Failing passes each diagnostic on to the next handler.
    ScopedDiagnosticHandler listener(&context, [&](Diagnostic &) {
      isQuiet = false;
      return failure();
    });
    execute();
  }
  if (isQuiet)
    memo.quietRuns.insert(std::move(key));
}

} // namespace dcc::check
