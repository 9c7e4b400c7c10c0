// Calls to the built-in functions of OpenCL C. Clang has chosen the overload.
#pragma once

#include "frontend/cpp/opencl/Vectors.h"

namespace dcc {

bool isOpenClBuiltin(const clang::FunctionDecl *decl);

/// Each `emit` member that returns an optional gives nothing if the function is none of its kind.
class OpenClCall {
public:
  using Value = mlir::Value;
  using QualType = clang::QualType;

  OpenClCall(FunctionEmitter &emitter, const clang::CallExpr *call);

  /// Returns a scalar; a vector goes into `result`.
  Value emit(const Place &result);

private:
  using Result = std::optional<Lanes>;

  // Call.cpp: threads and memory
  Result emitWorkItem();
  Result emitSynchronization();
  Result emitAtomic();
  Result emitTransfer();
  Result emitGroupCopy();
  /// Over the three axes of a work-item function: the product, and the index with x fastest.
  Value getVolume(llvm::StringRef size);
  Value getRank();

  // Math.cpp
  Result emitConversion();
  Result emitSelection();
  Result emitGeometric();
  Result emitByLane();
  Value emitLane(llvm::StringRef function, llvm::ArrayRef<Value> operands,
                 llvm::ArrayRef<QualType> types);
  Value dot(const Lanes &lhs, const Lanes &rhs);

  /// That of an argument's lanes.
  QualType typeOf(unsigned argument) const;
  QualType pointeeOf(unsigned argument) const;
  mlir::Type getResultType();

  FunctionEmitter &emitter;
  CodeBuilder &builder;
  VectorEmitter vectors;
  const clang::CallExpr *call;
  llvm::StringRef name;
  llvm::SmallVector<Lanes> arguments;
};

} // namespace dcc
