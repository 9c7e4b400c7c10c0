// A request to make one kernel of several. A module holds them until `dc-fuse` runs.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace dcc {

struct Fusion {
  /// A list of dictionaries, with the fields below.
  static constexpr llvm::StringLiteral kAttr = "dotcompute.fusions";

  std::string name;
  /// In the order that they would be launched. Each is a qualified name, or a unique short one.
  llvm::SmallVector<std::string> kernels;
  /// The names of spans that nothing outside the fused kernel reads.
  llvm::SmallVector<std::string> temporaries;
  mlir::Location location;

  static std::vector<Fusion> listIn(mlir::ModuleOp module);
  void addTo(mlir::ModuleOp module) const;

  /// Starts an error that names the fusion. The reason follows.
  [[nodiscard]] mlir::InFlightDiagnostic refuse() const;
};

} // namespace dcc
