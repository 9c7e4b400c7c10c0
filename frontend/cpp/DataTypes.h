// The types that the host and a kernel share: kernel parameters and span elements.
#pragma once

#include "dialects/source/Ops.h"
#include "frontend/cpp/ModuleEmitter.h"

namespace dcc {

/// Why the host cannot pass a type.
struct TypeDefect {
  source::Defect defect;
  clang::QualType culprit;
  /// The path to the member whose type is the culprit.
  llvm::SmallVector<const clang::FieldDecl *> members;
};

/// The dialect's type for a kernel parameter: a span or a data type, which may be unsigned.
/// Where kernels take pointers, one is a span, or the length of a `__local` array; and a struct
/// leaves out the pointers that are passed beside it.
/// Null if the host cannot pass it; then `defect`, if given, says why.
mlir::Type convertParameterType(const ModuleEmitter &module, clang::QualType type,
                                TypeDefect *defect = nullptr);

/// The same for a queue of such messages.
mlir::Type convertMessageType(const ModuleEmitter &module, clang::QualType type,
                              TypeDefect *defect = nullptr);

/// The arguments of `type`, if it is an instance of the class template with that qualified name.
const clang::TemplateArgumentList *argumentsIfInstanceOf(clang::QualType type,
                                                         llvm::StringRef name);

/// The element type of a `dc::span`; null for any other type.
clang::QualType getSpanElement(clang::QualType type);

} // namespace dcc
