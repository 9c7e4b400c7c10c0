#include "backends/vulkan/Emit.h"
#include "backends/vulkan/Amend.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Target/SPIRV/Serialization.h"

using namespace mlir;

namespace dcc::vulkan {

static constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_3;

/// Upstream passes the results of branches and loops through variables, and these passes make them
/// values again. The rest is left to the device's compiler: inlining would only multiply the code.
static const std::vector<std::string> kOptimizations = {
    "--ssa-rewrite", "--eliminate-dead-code-aggressive", "--merge-blocks", "--compact-ids"};

static FailureOr<Shader> emitShader(spirv::ModuleOp module, unsigned optLevel) {
  std::optional<Interface> interface = Interface::readFrom(module);
  if (!interface)
    return emitError(module.getLoc(), "this spirv.module does not come from dc-convert-to-spirv");
  SmallVector<uint32_t, 0> binary;
  if (failed(spirv::serialize(module, binary)))
    return failure();
  FailureOr<SpirvWords> words = amend(binary, *interface);
  if (optLevel > 0)
    words = optimizeSpirv(*words, kOptimizations, kEnvironment, module.getLoc());
  if (failed(words) || failed(validateSpirv(*words, kEnvironment, module.getLoc())))
    return failure();
  ArrayRef<char> tables = interface->tables ? interface->tables.getRawData() : ArrayRef<char>();
  return Shader{(*module.getOps<spirv::EntryPointOp>().begin()).getFn().str(),
                module.getLoc(),
                std::move(*words),
                interface->layout,
                interface->features,
                {tables.begin(), tables.end()},
                interface->hints,
                interface->getDynamicSharedBytes()};
}

FailureOr<std::vector<Shader>> emitShaders(ModuleOp module, unsigned optLevel) {
  std::vector<Shader> shaders;
  for (spirv::ModuleOp each : module.getOps<spirv::ModuleOp>()) {
    FailureOr<Shader> shader = emitShader(each, optLevel);
    if (failed(shader))
      return failure();
    shaders.push_back(std::move(*shader));
  }
  return shaders;
}

FailureOr<SpirvWords> linkShaders(ArrayRef<Shader> shaders) {
  if (shaders.size() == 1)
    return shaders.front().words;
  std::vector<SpirvWords> modules;
  for (const Shader &shader : shaders)
    modules.push_back(shader.words);
  Location location = shaders.front().location;
  FailureOr<SpirvWords> linked = linkSpirv(modules, kEnvironment, location);
  if (failed(linked) || failed(validateSpirv(*linked, kEnvironment, location)))
    return failure();
  return linked;
}

} // namespace dcc::vulkan
