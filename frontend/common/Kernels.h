// What a kernel has in every source language: parameters, settings, and a ring kernel's loop.
#pragma once

#include "dialects/dotcompute/Ops.h"
#include "frontend/common/ControlFlow.h"

namespace dcc {

struct KernelParameter {
  /// `type` is as the host sees it, and so may be unsigned. Only a queue has a `direction`.
  KernelParameter(mlir::Location location, mlir::Type type, llvm::StringRef name,
                  llvm::StringRef direction = {});

  mlir::Location location;
  /// Signless. Null if the given one was.
  mlir::Type type;
  mlir::DictionaryAttr attributes;
};

/// A kernel with an empty entry block, in no module yet.
KernelOp createKernel(mlir::Location location, llvm::StringRef name,
                      llvm::ArrayRef<KernelParameter> parameters);

/// Adds a backend's own text of a kernel to the setting `native`.
void addNativeCode(mlir::NamedAttrList &settings, llvm::StringRef backend, llvm::StringRef text,
                   mlir::Location location);

/// `settings` have the names of the C++ attributes, and values that have been checked: an i32, the
/// name of an enumerator, or an array. Those that are no property of a kernel become its hints.
void applySettings(KernelOp kernel, mlir::NamedAttrList settings, bool isRing);

/// The whole body of a ring kernel that handles one message at a time. `handle` gets the index of
/// each message among the `incoming` slots.
void emitMessageLoop(CodeBuilder &builder, ControlFlow &flow, mlir::Value incoming,
                     llvm::function_ref<void(mlir::Value index)> handle);

} // namespace dcc
