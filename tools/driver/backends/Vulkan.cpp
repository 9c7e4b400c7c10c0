#include "backends/vulkan/Emit.h"
#include "backends/vulkan/Pipeline.h"
#include "tools/driver/Backend.h"
#include "tools/driver/Reflection.h"

using namespace mlir;

namespace dcc::driver {

/// A `.spv` file holds its tables itself.
template <bool bindTables>
static void addPasses(OpPassManager &pm, const CompileOptions &) {
  buildLowerToSpirvPipeline(pm, vulkan::Target::Vulkan, bindTables);
}

static Result<std::vector<vulkan::Shader>> emitShaders(const Lowered &lowered) {
  TimingScope scope = lowered.pipelines.time("SPIRV-Tools");
  return lowered.take(vulkan::emitShaders(lowered.module, lowered.options.optLevel));
}

static Result<std::string> emit(const Lowered &lowered) {
  std::vector<vulkan::Shader> shaders = DCC_TRY(emitShaders(lowered));
  if (shaders.empty())
    return Error{ErrorCode::BadInput,
                 concat("'", lowered.options.input, "' has no kernel for vulkan"),
                 "a SPIR-V module needs an entry point"};
  return toBytes(DCC_TRY(lowered.take(vulkan::linkShaders(shaders))));
}

static Result<std::string> reflect(const Lowered &lowered) {
  std::vector<vulkan::Shader> shaders = DCC_TRY(emitShaders(lowered));
  return reflectShaders("spirv", shaders, llvm::map_to_vector<0>(shaders, cross::Entry::of),
                        lowered.kernels);
}

/// One for each kernel, so that a device needs only the features of the kernel that it runs.
static Result<std::vector<runtime::Image>> buildImages(const Lowered &lowered) {
  std::vector<runtime::Image> images;
  for (const vulkan::Shader &shader : DCC_TRY(emitShaders(lowered))) {
    runtime::Image &image = images.emplace_back();
    image.target = abi::kVulkanTarget;
    image.features = shader.features;
    image.kernels = {shader.name};
    image.bytes = toBytes(shader.words) + shader.tables;
    image.entries[shader.name] = {shader.name, shader.layout.toValues()};
  }
  return images;
}

extern const Backend kVulkanBackend = {"vulkan", addPasses<true>, buildImages};
extern const EmitKind kSpirvBinary = {.name = "spirv",
                                      .backend = "vulkan",
                                      .addPasses = addPasses<false>,
                                      .emit = emit,
                                      .reflect = reflect};

} // namespace dcc::driver
