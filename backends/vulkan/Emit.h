// From the spirv dialect to SPIR-V that has passed the validator.
#pragma once

#include "backends/spirv/SpirvTools.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/abi/vulkan_abi.h"

namespace dcc::vulkan {

/// One kernel's SPIR-V module, and what a host must know to launch it.
struct Shader {
  /// Of the kernel, and of the entry point.
  std::string name;
  mlir::Location location;
  SpirvWords words;
  abi::VulkanLayout layout;
  /// What a device must have, as Vulkan's structs name it: `shaderInt64`.
  std::vector<std::string> features;
  /// The contents of the last buffer, if `layout.tableBytes` is not 0.
  std::string tables;
  /// The kernel's, or null.
  mlir::DictionaryAttr hints;
  /// The dynamic shared memory of a host that does not specialise it.
  int64_t dynamicSharedBytes;
};

/// Takes the output of `buildLowerToSpirvPipeline`.
mlir::FailureOr<std::vector<Shader>> emitShaders(mlir::ModuleOp module, unsigned optLevel);

/// One module, with an entry point for each of one or more shaders.
mlir::FailureOr<SpirvWords> linkShaders(llvm::ArrayRef<Shader> shaders);

} // namespace dcc::vulkan
