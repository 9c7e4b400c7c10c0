// What the C++ frontend records for the diagnostic rules.
#pragma once

#include "frontend/cpp/facts/FactBuilder.h"

namespace dcc {

struct HeldError;

/// Records each kernel, and each function that may be meant as one. `coroutines` are those that
/// Clang could not make coroutines of.
void recordSignatures(FactBuilder &facts, llvm::ArrayRef<const clang::FunctionDecl *> coroutines);

/// Records the anchors in a function's declarations, or none if one cannot be edited.
void recordDeclarations(FactBuilder &facts, const clang::FunctionDecl *function);

/// Says how a container could become a span, if the function uses it only as one.
void recordContainer(FactBuilder &facts, const clang::ParmVarDecl *parameter,
                     source::ParameterOp op);

/// Records the statements of a user's function.
void recordBody(FactBuilder &facts, const clang::FunctionDecl *function);

/// Each `const` that makes a kernel's pointer read-only; null if one cannot be edited.
mlir::ArrayAttr findPointerMarks(FactBuilder &facts, const clang::ParmVarDecl *parameter);

/// Records a write to a kernel's read-only span or pointer, if that is what Clang refused.
bool recordReadOnlyWrite(FactBuilder &facts, const HeldError &error);

} // namespace dcc
