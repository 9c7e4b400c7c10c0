#pragma once

#include "mlir/IR/Diagnostics.h"
#include "tools/driver/CompileOptions.h"
#include "llvm/Support/SourceMgr.h"

namespace dcc::driver {

/// Prints MLIR's diagnostics as Clang prints its own, and applies -w and -Werror to them.
class DiagnosticPrinter : mlir::SourceMgrDiagnosticHandler {
public:
  DiagnosticPrinter(llvm::SourceMgr &sources, mlir::MLIRContext &context,
                    const CompileOptions &options);

  bool sawError() const { return hasSeenError; }

private:
  void print(mlir::Diagnostic &diagnostic);

  const CompileOptions &options;
  bool hasSeenError = false;
};

} // namespace dcc::driver
