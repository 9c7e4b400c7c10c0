// Turns MLIR's diagnostics into findings.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "tools/check/Severities.h"

namespace dcc::check {

/// With the level that the diagnostic has, whatever the settings.
Finding toFinding(mlir::Diagnostic &diagnostic);

/// While it lives, it takes every diagnostic of a context.
class Collector {
public:
  Collector(mlir::MLIRContext &context, const SourceOptions &options, Purpose purpose);

  /// Runs the rules that are on, on a copy of a frontend's module. Then drops its source facts.
  void runRules(mlir::ModuleOp module);

  /// Those that are not off, in source order, and each once.
  std::vector<Finding> takeFindings();

  /// Whether a rule found a kernel that has no meaning.
  bool sawFatal() const { return hasSeenFatal; }
  /// The errors so far, without the warnings that a setting made errors.
  unsigned countOwnErrors() const { return ownErrors; }

private:
  void add(mlir::Diagnostic &diagnostic);

  const SourceOptions &options;
  Purpose purpose;
  Severities severities;
  std::vector<Finding> findings;
  bool hasSeenFatal = false;
  unsigned ownErrors = 0;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace dcc::check
