// Puts a kernel's native code, from [NativeCode] or dc::native, in place of its body.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

namespace dcc::driver {

/// Compiles and prepares a source that is only in memory. Its name tells its language.
using CompileText = llvm::function_ref<Result<mlir::OwningOpRef<mlir::ModuleOp>>(
    const std::string &name, const std::string &text)>;

bool hasNativeCode(mlir::ModuleOp module, llvm::StringRef backend);

/// `module` has been prepared.
Status useNativeCode(mlir::ModuleOp module, llvm::StringRef backend, CompileText compile);

/// Makes the description of a kernel hold for another of its bodies too.
void addNeeds(runtime::Kernel &kernel, const runtime::Kernel &other);

} // namespace dcc::driver
