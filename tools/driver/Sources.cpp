#include "tools/driver/Sources.h"

#include "tools/check/LargeStack.h"
#include "tools/cli/Signals.h"
#include "tools/driver/Backend.h"
#include "tools/driver/Backends.h"
#include "tools/driver/Compiler.h"
#include "tools/driver/ListInputs.h"
#include "tools/driver/NativeCode.h"
#include "tools/hlsl/Hlsl.h"
#include "tools/launch/Names.h"

#include <algorithm>

namespace dcc::driver {
namespace {

using check::titleOf;
using runtime::Kernel;

/// The main source, then its alternatives. None has a backend yet.
Result<std::vector<CompileOptions>> listSources(CompileOptions main) {
  main.backends.clear();
  std::vector<CompileOptions> sources = {main};
  for (const std::string &path : main.alternatives) {
    CompileOptions other = main;
    other.hasExplicitLanguage = false;
    other.moreInputs.clear();
    DCC_TRY(other.setInput(path));
    other.setOnlyKernel(main.onlyKernel);
    if (auto twin = std::ranges::find(sources, other.language, &CompileOptions::language);
        twin != sources.end())
      return Error{
          ErrorCode::Usage,
          concat("'", twin->input, "' and '", path, "' are both ", titleOf(other.language)),
          "an alternative is in another language"};
    sources.push_back(std::move(other));
  }
  return sources;
}

std::optional<Language> findPreferred(const CompileOptions &options, std::string_view backend) {
  if (auto set = options.preferredLanguages.find(backend); set != options.preferredLanguages.end())
    return set->second;
  if (backend == "cuda")
    return Language::Cuda;
  if (backend == "opencl")
    return Language::OpenCl;
  if (backend == "vulkan")
    return Language::Hlsl;
  return std::nullopt;
}

Result<CompileOptions *> choose(std::vector<CompileOptions> &sources, std::string_view backend,
                                bool takesHlsl) {
  const CompileOptions &main = sources.front();
  auto usable = llvm::make_filter_range(sources, [&](const CompileOptions &source) {
    return takesHlsl || source.language != Language::Hlsl;
  });
  if (usable.empty())
    return Error{ErrorCode::Unsupported,
                 concat("'", main.inputName(), "' is HLSL, which runs only on the vulkan backend"),
                 "give --backend vulkan, --backends=vulkan or --emit=spirv"};
  std::optional<Language> preferred = findPreferred(main, backend);
  for (CompileOptions &source : usable)
    if (source.language == preferred)
      return &source;
  if (preferred && !main.translates)
    return Error{ErrorCode::Unsupported,
                 concat("translation is off, and there is no source in ", titleOf(*preferred),
                        " for ", backend),
                 "name one with --alternative, or another language with --prefer-language"};
  return &*usable.begin();
}

Result<runtime::Module> compileHlsl(const CompileOptions &options, cache::Inputs *inputs) {
  cli::CrashScope scope([&](const cli::Crash &crash) {
    cli::writeInHandler("internal compiler error: ", crash.cause(), ", while compiling '",
                        options.input, "'");
  });
  if (!options.fusions.empty())
    return Error{ErrorCode::Unsupported, "--fuse cannot merge kernels in HLSL"};
  auto files = check::SourceFiles::create();
  Result<runtime::Module> compiled;
  check::onLargeStack([&] { compiled = hlsl::compile(options, *files, options.optLevel > 0); });
  runtime::Module module = DCC_TRY(std::move(compiled));
  if (!options.onlyKernel.empty()) {
    module.kernels = {*DCC_TRY(launch::chooseKernel(module, options.onlyKernel))};
    std::erase_if(module.images, [&](const runtime::Image &image) {
      return image.kernels.front() != module.kernels.front().name;
    });
  }
  if (inputs)
    *inputs = listInputs(options, *files);
  return module;
}

bool isAlike(const runtime::Parameter &lhs, const runtime::Parameter &rhs) {
  return lhs.isSpan == rhs.isSpan && lhs.localElementBytes == rhs.localElementBytes &&
         lhs.type.alignment == rhs.type.alignment && hasSameLayout(lhs.type, rhs.type);
}

/// Makes `kernel` describe `other`, from the source at `path`, too.
Status unite(Kernel &kernel, const Kernel &other, const std::string &path) {
  auto differs = [&](std::string_view what) {
    return Error{ErrorCode::BadInput, concat("kernel '", kernel.name, "' has ", what, " in '", path,
                                             "' than in the source before it")};
  };
  if (!std::ranges::equal(kernel.parameters, other.parameters,
                          [](const auto &lhs, const auto &rhs) { return isAlike(lhs, rhs); }))
    return differs("other parameters");
  if (kernel.ring != other.ring)
    return differs("another ring");
  if (kernel.declaredBlock && other.declaredBlock && kernel.declaredBlock != other.declaredBlock)
    return differs("another block");
  if (kernel.barrierCapacity && other.barrierCapacity &&
      kernel.barrierCapacity != other.barrierCapacity)
    return differs("another barrier capacity");
  if (!kernel.declaredBlock)
    kernel.declaredBlock = other.declaredBlock;
  kernel.barrierCapacity = std::max(kernel.barrierCapacity, other.barrierCapacity);
  kernel.blockDividesLaunch |= other.blockDividesLaunch;
  for (auto [own, theirs] : llvm::zip(kernel.parameters, other.parameters))
    own.readOnly &= theirs.readOnly;
  addNeeds(kernel, other);
  return {};
}

Status unite(runtime::Module &module, const runtime::Module &other, const std::string &path) {
  for (const Kernel &kernel : other.kernels) {
    if (auto twin = std::ranges::find(module.kernels, kernel.name, &Kernel::name);
        twin != module.kernels.end())
      DCC_TRY(unite(*twin, kernel, path));
    else
      module.kernels.push_back(kernel);
  }
  llvm::append_range(module.images, other.images);
  return {};
}

} // namespace

Result<std::string> emitFromSources(const CompileOptions &options, std::string_view kind,
                                    std::string *reflection, cache::Inputs *inputs) {
  std::vector<CompileOptions> sources = DCC_TRY(listSources(options));
  const CompileOptions &source =
      *DCC_TRY(choose(sources, getEmitKind(kind).backend, kind == "spirv"));
  if (source.language != Language::Hlsl)
    return compileToText(source, kind, reflection, inputs);
  if (reflection)
    return Error{ErrorCode::Usage, "--reflect cannot describe HLSL", "a module describes itself"};
  return hlsl::link(DCC_TRY(compileHlsl(source, inputs)));
}

Result<runtime::Module> compileSources(const CompileOptions &options, cache::Inputs *inputs) {
  std::vector<CompileOptions> sources = DCC_TRY(listSources(options));
  for (const std::string &backend : options.backends)
    DCC_TRY(choose(sources, backend, backend == "vulkan"))->backends.push_back(backend);

  runtime::Module module;
  cache::Inputs all = {{}, true};
  for (const CompileOptions &source : sources) {
    if (source.backends.empty())
      continue;
    cache::Inputs own;
    auto compile = source.language == Language::Hlsl ? compileHlsl : compileToModule;
    DCC_TRY(unite(module, DCC_TRY(compile(source, inputs ? &own : nullptr)), source.input));
    llvm::append_range(all.files, own.files);
    all.isComplete &= own.isComplete;
  }
  if (inputs)
    *inputs = std::move(all);
  return module;
}

} // namespace dcc::driver
