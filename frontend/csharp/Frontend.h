// The C# frontend: source text to the dotcompute dialect.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <string>
#include <vector>

namespace dcc {

struct CSharpSource {
  std::string path, text;
  /// The rules that its project turns off.
  std::vector<std::string> noWarn = {};
};

struct CSharpOptions {
  /// In order: `-DNAME`, `-DNAME=VALUE` and `-UNAME`. Any other argument is passed over.
  std::vector<std::string> arguments;
  /// `ThreadId` is the index in the block.
  bool isThreadIdLocal = false;
};

/// Compiles the kernels of one compilation, with the methods that they call. Loads the dialects
/// that it needs. Diagnostics go to the context; after an error the result is null. The module also
/// holds `dcsource` facts. A kernel that breaks a fatal rule has only those, so run the rules
/// before compiling it. Recurses as deeply as the source nests, so the caller provides a stack of
/// 512 MiB.
mlir::OwningOpRef<mlir::ModuleOp> importCSharp(mlir::MLIRContext &context,
                                               llvm::ArrayRef<CSharpSource> sources,
                                               const CSharpOptions &options);

} // namespace dcc
