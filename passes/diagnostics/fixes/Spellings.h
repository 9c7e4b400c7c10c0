// All that the rules and their fixes know of each language. Statements and operators are as in C.
#pragma once

#include "dialects/source/Ops.h"

namespace dcc {

/// One spelling for each of x, y and z.
using AxisSpellings = std::array<const char *, 3>;

/// `{0}` and `{1}` are as in `llvm::formatv`.
struct Spellings {
  const char *kernelAttribute;
  const char *spanName;
  /// Of the element type.
  const char *span;
  /// What replaces the mark of a read-only span.
  const char *writableMark;
  /// Of the span.
  const char *size;
  const char *integer;
  AxisSpellings threadId, blockDim, gridDim;
  const char *barrier, *blockBarrier;
  /// Of the kind, the target and the amount.
  const char *atomic;
  const char *releaseAcquire;
  /// Of the order: as an item in a list of attributes, and as a list of its own.
  const char *consistencyItem, *consistencyList;
  /// Of the name of the function, and of a parameter.
  const char *summaryComment, *parameterComment;
  /// The head of an `if`, of a declaration and a condition.
  const char *ifWithVariable;
};

/// For the module that holds `op`.
const Spellings &getSpellings(mlir::Operation *op);

} // namespace dcc
