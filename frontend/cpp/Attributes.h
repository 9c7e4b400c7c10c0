// The [[dc::...]] attributes: how Clang parses them, and what they put on a kernel.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
class QualType;
} // namespace clang

namespace mlir {
class Operation;
} // namespace mlir

namespace dcc {

class KernelOp;
class ModuleEmitter;

/// Teaches Clang the attributes. Call it before the process first parses C++.
void registerAttributes();

/// Whether `dc::<name>` is an attribute.
bool isKnownAttribute(llvm::StringRef name);

/// Whether `decl` is marked `[[dc::kernel]]`, `[[dc::ring_kernel]]`, `__kernel` or `__global__`.
bool isKernel(const clang::FunctionDecl *decl);
/// The same, but one that has only other dc attributes is an error.
bool checkIsKernel(const ModuleEmitter &module, const clang::FunctionDecl *decl);
bool isRingKernel(const clang::FunctionDecl *decl);
bool isFusion(const clang::FunctionDecl *decl);

/// Lists on `output` each `[[dc::fuse]]` of the translation unit, for `dc-fuse`.
void recordFusions(const ModuleEmitter &module, mlir::ModuleOp output);

/// The direction that `[[dc::ring_message]]` gives a type; `bidirectional` if it has none.
llvm::StringRef getMessageDirection(const ModuleEmitter &module, clang::QualType type);

/// Checks the values in `decl`'s attributes, and sets them on `kernel`.
void applyAttributes(const ModuleEmitter &module, const clang::FunctionDecl *decl, KernelOp kernel);

} // namespace dcc
