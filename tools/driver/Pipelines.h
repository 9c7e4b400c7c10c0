// Runs the registered pipelines as the command line says.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/Timing.h"
#include "passes/FloatMode.h"
#include "tools/driver/CompileOptions.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace dcc::driver {

class DiagnosticPrinter;

/// Adds the passes that the options select.
using PassList = void (*)(mlir::OpPassManager &, const CompileOptions &);

class Pipelines {
public:
  Pipelines(mlir::MLIRContext &context, const CompileOptions &options,
            const DiagnosticPrinter &diagnostics)
      : context(context), options(options), diagnostics(diagnostics) {}

  /// Applies --disable-pass and MLIR's own options. Call it first.
  Status configure(llvm::ArrayRef<PassList> backends);

  Status run(PassList addPasses, mlir::ModuleOp module) { return run(addPasses, module, options); }
  Status run(PassList addPasses, mlir::ModuleOp module, const CompileOptions &version);

  /// Fails if `result` has, or if any error has been reported.
  [[nodiscard]] Status check(mlir::LogicalResult result) const;

  /// Gives a step outside the passes a row in the report of --mlir-timing.
  mlir::TimingScope time(llvm::StringRef step) { return total.nest(step); }

private:
  Status checkDisabledPasses(llvm::ArrayRef<PassList> backends);

  mlir::MLIRContext &context;
  const CompileOptions &options;
  const DiagnosticPrinter &diagnostics;
  mlir::DefaultTimingManager timing;
  mlir::TimingScope total;
};

/// Applies --load-pass-plugin and --pass-at, for the rest of the process.
Status loadPlugins(const CompileOptions &options);

FloatMode floatModeOf(const CompileOptions &options);

void addPreparePasses(mlir::OpPassManager &pm, const CompileOptions &options);

/// A whole pipeline for each backend, with a pass on each line.
std::string describePasses(const CompileOptions &options, llvm::ArrayRef<PassList> backends);

} // namespace dcc::driver
