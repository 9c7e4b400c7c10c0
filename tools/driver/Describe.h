// Says in the runtime's terms what the kernels of a prepared module take.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "runtime/module/Module.h"

namespace dcc::driver {

std::vector<runtime::Kernel> describeKernels(mlir::ModuleOp module);

/// The names of the kernels that are meant for `backend`.
std::vector<std::string> listKernelsFor(mlir::ModuleOp module, llvm::StringRef backend);

} // namespace dcc::driver
