// The fixes of the signature rules. Each gives nothing unless the facts show that it is sound.
#pragma once

#include "dialects/source/Ops.h"
#include "passes/diagnostics/Report.h"

namespace dcc {

/// DC001: adds the kernel attribute.
std::optional<Fix> markAsKernel(source::FunctionOp function);

/// DC002: has each thread store its value in a new span, and return nothing.
std::optional<Fix> storeResult(source::FunctionOp function);

/// DC003.
std::optional<Fix> makeStatic(source::FunctionOp function);

/// DC004: makes a span of a container.
std::optional<Fix> passAsSpan(source::ParameterOp parameter);

/// DC005: removes the `marks` of `fact`, which may be null.
std::optional<Fix> makeWritable(mlir::Operation *fact, llvm::StringRef span, mlir::ArrayAttr marks);

/// DC008: removes what suspends it.
std::optional<Fix> makeSynchronous(source::FunctionOp function);

/// DC012: adds a comment for the author to fill in.
std::optional<Fix> addComment(source::FunctionOp function);

} // namespace dcc
