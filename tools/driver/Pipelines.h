// Runs the registered pipelines as the command line says.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/Timing.h"
#include "tools/driver/CompileOptions.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace dcc::driver {

class Pipelines {
public:
  Pipelines(mlir::MLIRContext &context, const CompileOptions &options)
      : context(context), options(options) {}

  /// Applies --disable-pass and MLIR's own options. Call it first.
  Status configure();

  mlir::LogicalResult prepare(mlir::ModuleOp module);
  mlir::LogicalResult lowerToCpu(mlir::ModuleOp module);

  /// Gives a step outside the passes a row in the report of --mlir-timing.
  mlir::TimingScope time(llvm::StringRef step) { return total.nest(step); }

private:
  using Builder = void (*)(mlir::OpPassManager &, const CompileOptions &);

  mlir::LogicalResult run(Builder build, mlir::ModuleOp module);
  Status disablePasses();

  mlir::MLIRContext &context;
  const CompileOptions &options;
  mlir::DefaultTimingManager timing;
  mlir::TimingScope total;
};

/// Both pipelines, with a pass on each line.
std::string describePasses(const CompileOptions &options);

} // namespace dcc::driver
