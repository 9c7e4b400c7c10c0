#include "tools/hlsl/Hlsl.h"

#include "runtime/abi/vulkan_foreign_abi.h"
#include "tools/hlsl/Interface.h"

#include <cstring>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

namespace dcc::hlsl {

static constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_3;

static std::string toBytes(const Words &words) {
  return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof words[0]};
}

/// HLSL passes buffers to functions, and only inlining makes that valid.
static Result<Words> legalize(const Source &source, const std::string &entry, const Words &words,
                              bool optimizes) {
  std::string problem;
  auto note = [&](spv_message_level_t level, const char *, const spv_position_t &,
                  const char *text) {
    if (level <= SPV_MSG_ERROR && problem.empty())
      problem = llvm::StringRef(text).split('\n').first;
  };
  spvtools::Optimizer optimizer(kEnvironment);
  optimizer.SetMessageConsumer(note);
  optimizer.RegisterLegalizationPasses();
  if (optimizes)
    optimizer.RegisterPerformancePasses();
  spvtools::SpirvTools validator(kEnvironment);
  validator.SetMessageConsumer(note);
  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(true);

  Words legal;
  if (!optimizer.Run(words.data(), words.size(), &legal, rules, /*skip_validation=*/true) ||
      !validator.Validate(legal.data(), legal.size(), rules))
    return source.refuse(entry, concat("'", entry, "' is not valid for Vulkan: ", problem));
  return legal;
}

Result<runtime::Module> compile(const check::SourceOptions &options, check::SourceFiles &files,
                                bool optimizes) {
  Source source(options, files);
  DCC_TRY(source.preprocess());
  std::vector<std::string> entries = source.listEntries();
  if (entries.empty())
    return Error{ErrorCode::BadInput, concat("'", options.inputName(), "' has no kernel"),
                 "mark a function with [numthreads(x, y, z)]"};
  runtime::Module module;
  for (const std::string &entry : entries) {
    Words words = DCC_TRY(source.translate(entry));
    Interface interface = DCC_TRY(adaptInterface(source, entry, entries.size() > 1, words));
    words = DCC_TRY(legalize(source, entry, words, optimizes));
    DCC_TRY(refuseCounters(source, words));
    interface.kernel.staticSharedBytes = interface.layout.staticSharedBytes =
        countSharedBytes(words);

    runtime::Image &image = module.images.emplace_back();
    image.backend = "vulkan";
    image.target = abi::kVulkanTarget;
    image.features = interface.features;
    image.kernels = {entry};
    image.bytes = toBytes(words);
    image.entries[entry] = {entry, interface.layout.toValues()};
    image.entries[entry].values[abi::kFixedLaunch] = 1;
    module.kernels.push_back(std::move(interface.kernel));
  }
  return module;
}

Result<std::string> link(const runtime::Module &module) {
  std::vector<Words> shaders;
  for (const runtime::Image &image : module.images) {
    Words &words = shaders.emplace_back(image.bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), image.bytes.data(), image.bytes.size());
  }
  Words linked;
  if (spvtools::Link(spvtools::Context(kEnvironment), shaders, &linked) != SPV_SUCCESS)
    return Error{ErrorCode::BadInput, "the kernels do not link into one SPIR-V module"};
  return toBytes(linked);
}

} // namespace dcc::hlsl
