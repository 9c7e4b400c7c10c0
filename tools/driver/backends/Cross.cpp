#include "backends/cross/Emit.h"
#include "backends/vulkan/Pipeline.h"
#include "tools/driver/Backend.h"
#include "tools/driver/Reflection.h"

using namespace mlir;

namespace dcc::driver {
namespace {

using vulkan::Target;

struct Translation {
  std::vector<vulkan::Shader> shaders;
  cross::Source source;
};

Result<Translation> translate(const Lowered &lowered, Target target) {
  TimingScope scope = lowered.pipelines.time("SPIRV-Cross");
  std::vector<vulkan::Shader> shaders =
      DCC_TRY(lowered.take(vulkan::emitShaders(lowered.module, lowered.options.optLevel)));
  if (shaders.empty())
    return Error{ErrorCode::BadInput, concat("'", lowered.options.input, "' has no kernel for ",
                                             vulkan::getTraits(target).backend.str())};
  cross::Source source = DCC_TRY(
      lowered.take(target == Target::Metal ? cross::emitMsl(shaders) : cross::emitHlsl(shaders)));
  return Translation{std::move(shaders), std::move(source)};
}

template <Target target>
struct Row {
  static constexpr std::string_view kName = target == Target::Metal ? "msl" : "hlsl";

  static void addPasses(OpPassManager &pm, const CompileOptions &) {
    buildLowerToSpirvPipeline(pm, target);
  }

  static Result<std::string> emit(const Lowered &lowered) {
    return DCC_TRY(translate(lowered, target)).source.text;
  }

  static Result<std::string> reflect(const Lowered &lowered) {
    Translation done = DCC_TRY(translate(lowered, target));
    return reflectShaders(kName, done.shaders, done.source.entries, lowered.kernels);
  }

  static constexpr EmitKind kKind = {.name = kName,
                                     .backend = target == Target::Metal ? "metal" : "vulkan",
                                     .addPasses = addPasses,
                                     .emit = emit,
                                     .reflect = reflect};
};

} // namespace

extern const EmitKind kMslText = Row<Target::Metal>::kKind;
extern const EmitKind kHlslText = Row<Target::Hlsl>::kKind;

} // namespace dcc::driver
