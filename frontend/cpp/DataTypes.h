// The types that the host and a kernel share: kernel parameters and span elements.
#pragma once

#include "frontend/cpp/ModuleEmitter.h"

namespace dcc {

/// The dialect's type for a kernel parameter: a span or a data type, which may be unsigned.
/// Reports an error and returns null if the host cannot pass it.
mlir::Type convertParameterType(const ModuleEmitter &module, const clang::ParmVarDecl *parameter,
                                llvm::StringRef name);

} // namespace dcc
