// Turns a parsed translation unit into a module: its kernels, and its source facts.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "clang/AST/ASTConsumer.h"

namespace dcc {

class CudaTokens;

/// Sets `module` at the end of the translation unit, unless Clang's diagnostics get an error. It
/// holds back some of those while Clang parses, since a rule may report them instead.
std::unique_ptr<clang::ASTConsumer> createImporter(mlir::MLIRContext &context,
                                                   mlir::OwningOpRef<mlir::ModuleOp> &module,
                                                   const CudaTokens *tokens);

} // namespace dcc
