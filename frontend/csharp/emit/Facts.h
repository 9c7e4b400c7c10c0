// Records what the diagnostic rules need to know of the source text.
#pragma once

#include "frontend/csharp/meaning/Kernels.h"
#include "mlir/IR/BuiltinOps.h"

namespace dcc::csharp {

struct ProjectFile {
  const File *file;
  /// The rules that are off in all of it.
  std::vector<std::string> noWarn;
};

void recordFacts(mlir::ModuleOp module, Program &program, const std::vector<Kernel> &kernels,
                 const std::vector<ProjectFile> &files, bool isThreadIdLocal);

} // namespace dcc::csharp
