// Keeps what the passes were last given, so that dcc-opt can repeat an internal compiler error.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class PassManager;
} // namespace mlir

namespace dcc::check {

/// Call it just before `pm` runs on `module`.
void prepareReproducer(const mlir::PassManager &pm, mlir::ModuleOp module);

/// For a compilation that has not reached the passes.
void dropReproducer();

/// Writes it to a new temporary file, and returns a sentence that says how to use that; or nothing,
/// if there is none. It allocates nothing, so a signal handler may call it.
std::string_view saveReproducer();

} // namespace dcc::check
