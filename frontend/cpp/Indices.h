// How OpenCL C and CUDA C name a thread's indices.
#pragma once

#include "frontend/common/CodeBuilder.h"

namespace clang {
class Stmt;
class VarDecl;
} // namespace clang

namespace dcc {

/// The axis, from 0, if `node` is `blockIdx.x * blockDim.x + threadIdx.x` in any order, or
/// `get_global_id` of a literal.
std::optional<unsigned> matchGlobalIndex(const clang::Stmt *node);

/// The three values of `threadIdx`, `blockIdx`, `blockDim` or `gridDim`; none for another variable.
llvm::SmallVector<mlir::Value, 3> emitIndexVariable(CodeBuilder &builder,
                                                    const clang::VarDecl *variable);

/// The i32 that a work-item function gives for an axis; null if `name` is none.
mlir::Value emitWorkItemQuery(CodeBuilder &builder, llvm::StringRef name, unsigned axis);

} // namespace dcc
