// The dialects and passes that dcc and dcc-opt both know.
#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace dcc {

void registerDialects(mlir::DialectRegistry &registry);

/// Registers dcc's passes and pipelines, and the upstream passes that they use.
void registerPasses();

} // namespace dcc
