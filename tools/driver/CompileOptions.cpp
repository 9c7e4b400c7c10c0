#include "tools/driver/CompileOptions.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sstream>

namespace dcc::driver {

using check::forward;
using cli::Option;
using enum Option::Form;

std::vector<std::string> splitList(const std::string &list) {
  std::vector<std::string> items;
  std::istringstream text(list);
  for (std::string item; std::getline(text, item, ',');)
    if (std::ranges::count(items, item) == 0)
      items.push_back(item);
  return items;
}

Status checkChoice(std::string_view option, const std::string &value,
                   const std::vector<std::string> &choices) {
  if (std::ranges::count(choices, value) > 0)
    return {};
  return Error{ErrorCode::Usage, concat("this dcc has no ", option, value),
               "the choices are: " + join(choices, ", ")};
}

/// Calls `use` with a value that is one of `choices`.
static Option::Action oneOf(std::string_view option, std::vector<std::string> choices,
                            std::function<void(const std::string &)> use) {
  return [option, choices = std::move(choices),
          use = std::move(use)](const std::string &value) -> Status {
    DCC_TRY(checkChoice(option, value, choices));
    use(value);
    return {};
  };
}

static Option::Action setList(std::string_view option, std::vector<std::string> &list,
                              std::vector<std::string> choices = {}) {
  return [option, &list, choices = std::move(choices)](const std::string &text) -> Status {
    list = splitList(text);
    if (!choices.empty())
      for (const std::string &item : list)
        DCC_TRY(checkChoice(option, item, choices));
    return {};
  };
}

static cli::OptionTable sourceOptions(CompileOptions &options) {
  auto setLanguage = [&](const std::string &name) {
    options.language = *check::findLanguageNamed(name);
    options.hasExplicitLanguage = true;
  };
  auto prefer = [&](const std::string &text) -> Status {
    size_t split = std::min(text.find('='), text.size());
    std::string backend = text.substr(0, split),
                name = text.substr(std::min(split + 1, text.size()));
    DCC_TRY(checkChoice("--prefer-language for ", backend,
                        {"cpu", "cuda", "opencl", "vulkan", "metal"}));
    DCC_TRY(checkChoice("language ", name, check::listLanguageNames()));
    options.preferredLanguages[backend] = *check::findLanguageNamed(name);
    return {};
  };
  return cli::combine(
      {{Value, "-x", "LANGUAGE", "c++, cs, cl, cuda, hlsl or mlir (default: by the extension)",
        oneOf("-x ", check::listLanguageNames(), setLanguage)},
       {Value, "--alternative", "FILE", "the same kernels in another language",
        cli::appendTo(options.alternatives)},
       {Value, "--prefer-language", "BACKEND=LANGUAGE", "which of them a backend takes", prefer},
       {Flag, "--no-translation", "", "a backend takes no language but its preferred one",
        cli::setTo(options.translates, false)},
       {Flag, "--translation", "", "", cli::setTrue(options.translates)}},
      options.SourceOptions::table());
}

static cli::OptionTable codeOptions(CompileOptions &options) {
  auto setLevel = [&](const std::string &level) { options.optLevel = std::stoi(level); };
  auto setFloatMode = [&](const std::string &mode) { options.floatMode = mode; };
  auto leaveFastMath = [&](const std::string &) -> Status {
    if (options.floatMode == "fast")
      options.floatMode = "default";
    return {};
  };
  auto setWidth = [&](const std::string &width) { options.vectorWidth = std::stoi(width); };
  std::vector<std::string> widths;
  for (int64_t width = 1; width <= kVectorWidth.greatest; width *= 2)
    widths.push_back(concat(width));
  return {
      {Prefix, "-O", "0..3", "the optimisation level (default: 3)",
       oneOf("-O", {"0", "1", "2", "3"}, setLevel)},
      {Flag, "-g", "", "keep source locations, for a debugger", cli::setTrue(options.debugInfo)},
      {Flag, "-g0", "", "", cli::setTo(options.debugInfo, false)},
      {Flag, "--line-info", "", "keep source lines, for a profiler",
       cli::setTrue(options.lineInfo)},
      {Flag, "-lineinfo", "", "", cli::setTrue(options.lineInfo)},
      {Flag, "--no-line-info", "", "", cli::setTo(options.lineInfo, false)},
      {Value, "--fp", "MODE", "floating point: strict, default or fast",
       oneOf("--fp=", {"strict", "default", "fast"}, setFloatMode)},
      {Flag, "-ffast-math", "", "the same as --fp=fast", cli::setTo(options.floatMode, "fast")},
      {Flag, "-fno-fast-math", "", "", leaveFastMath},
      {Flag, "-fno-vectorize", "", "run one thread at a time on the CPU",
       cli::setTo(options.vectorizes, false)},
      {Flag, "-fvectorize", "", "", cli::setTrue(options.vectorizes)},
      {Flag, "-fno-unroll-loops", "", "leave every loop a loop",
       cli::setTo(options.unrolls, false)},
      {Flag, "-funroll-loops", "", "", cli::setTrue(options.unrolls)},
      {Value, "--optimize", "LIST", "hints for every kernel, as in dc::optimize",
       setList("--optimize=", options.optimizations,
               {"aggressive_inlining", "loop_unrolling", "vectorize"})},
      {Value, "--vector-width", "N", "run N threads side by side on the CPU",
       oneOf("--vector-width=", std::move(widths), setWidth)},
  };
}

static std::optional<int64_t> parseCount(std::string_view text, int64_t greatest) {
  int64_t count = 0;
  bool isNumber = std::from_chars(text.begin(), text.end(), count).ptr == text.end();
  return isNumber && count >= 1 && count <= greatest ? std::optional(count) : std::nullopt;
}

static cli::OptionTable speedOptions(CompileOptions &options) {
  auto coarsen = [&](const std::string &text) -> Status {
    auto [first, second] = llvm::StringRef(text).split(',');
    std::optional<int64_t> x = parseCount(first, kCoarsenX.greatest);
    std::optional<int64_t> y = first == text ? 1 : parseCount(second, kCoarsenY.greatest);
    if (!x || !y)
      return Error{ErrorCode::Usage, concat("--coarsen takes one or two numbers from 1 to ",
                                            kCoarsenX.greatest, ", not '", text, "'")};
    options.hints = {{kCoarsenX.name, *x}, {kCoarsenY.name, *y}, {kCoarsenAlways, 1}};
    return {};
  };
  auto fuse = [&](const std::string &text) -> Status {
    auto [name, list] = llvm::StringRef(text).split('=');
    if (name.empty() || list.empty())
      return Error{ErrorCode::Usage, concat("--fuse takes NAME=FIRST,SECOND, not '", text, "'")};
    std::vector<std::string> kernels(1);
    // The name of a template's instance may hold commas.
    int depth = 0;
    for (char c : list) {
      depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
      if (c == ',' && depth == 0)
        kernels.emplace_back();
      else
        kernels.back() += c;
    }
    options.fusions.push_back({name.str(), kernels});
    return {};
  };
  auto markTemporary = [&](const std::string &list) -> Status {
    if (options.fusions.empty())
      return Error{ErrorCode::Usage, "--temporary must follow the --fuse that it belongs to"};
    std::ranges::copy(splitList(list), std::back_inserter(options.fusions.back().temporaries));
    return {};
  };
  return {
      {Value, "--fuse", "NAME=KERNELS", "add a kernel that does the work of these, in turn", fuse},
      {Value, "--temporary", "SPANS", "which the --fuse before it never stores", markTemporary},
      {Value, "--coarsen", "X[,Y]", "the threads or blocks to merge, however small the launch",
       coarsen},
      {Value, "--tuning", "FILE", "the file of dcc tune (default: SOURCE.tuning.json)",
       cli::assignTo(options.tuningFile)},
      {Flag, "--no-tuning", "", "read no such file", cli::setTo(options.tuningFile, "")},
  };
}

/// Those of `clBuildProgram`. Most only permit what dcc need not do.
static cli::OptionTable openClOptions(CompileOptions &options) {
  auto apply = [&](const std::string &name) {
    if (name == "opt-disable")
      options.optLevel = 0;
    if (name == "fast-relaxed-math") {
      options.floatMode = "fast";
      options.clangArguments.emplace_back("-D__FAST_RELAXED_MATH__=1");
    }
  };
  return {{Prefix, "-cl-", "OPTION", "an option of OpenCL's compilers",
           oneOf("-cl-",
                 {"denorms-are-zero", "fast-relaxed-math", "finite-math-only", "kernel-arg-info",
                  "mad-enable", "no-signed-zeros", "opt-disable", "std=CL1.0", "std=CL1.1",
                  "std=CL1.2", "strict-aliasing", "unsafe-math-optimizations"},
                 apply)}};
}

static cli::OptionTable hostOptions(CompileOptions &options) {
  auto setTarget = [&](std::string triple) -> Status {
    for (std::string_view vendor : {"-unknown", "-pc"})
      if (size_t start = triple.find(vendor); start != std::string::npos)
        triple.erase(start, vendor.size());
    DCC_TRY(checkChoice("--target=", triple, {"x86_64-linux-gnu", "aarch64-linux-gnu"}));
    options.target = triple;
    options.clangArguments.push_back("--target=" + triple);
    return {};
  };
  auto setSysroot = [&](const std::string &folder) -> Status {
    options.sysroot = folder;
    options.clangArguments.push_back("--sysroot=" + folder);
    return {};
  };
  return {
      {Value, "--cpu", "LIST", "native, x86-64, or x86-64-v2 to -v4; a version for each",
       setList("--cpu=", options.cpus)},
      {Value, "--target", "TRIPLE", "x86_64-linux-gnu (the default) or aarch64-linux-gnu",
       setTarget},
      {Value, "--sysroot", "DIR", "the root of the target's headers and libraries", setSysroot},
      {Value, "-Xcompiler", "FLAG", "pass a flag to Clang", cli::appendTo(options.clangArguments)},
  };
}

static cli::OptionTable cudaOptions(CompileOptions &options) {
  auto setCachePreference = [&](const std::string &name) { options.cachePreference = name; };
  auto setMaxRegisters = [&](const std::string &text) -> Status {
    constexpr unsigned kMost = 255;
    options.maxRegisters = parseCount(text, kMost).value_or(0);
    if (options.maxRegisters == 0)
      return Error{ErrorCode::Usage, concat("--max-registers takes a number from 1 to ", kMost,
                                            ", not '", text, "'")};
    return {};
  };
  return {
      {Value, "--arch", "LIST", "CUDA: also build cubins, as for sm_75,sm_90",
       setList("--arch=", options.cudaArchitectures)},
      {Flag, "--no-ptx", "", "CUDA: keep only those cubins", cli::setTo(options.keepsPtx, false)},
      {Flag, "--ptx", "", "", cli::setTrue(options.keepsPtx)},
      {Flag, "--relocatable", "", "CUDA: make --emit=cubin an object for nvlink",
       cli::setTrue(options.isRelocatable)},
      {Flag, "--no-relocatable", "", "", cli::setTo(options.isRelocatable, false)},
      {Value, "--cuda-path", "DIR", "CUDA: the toolkit (default: CUDA_HOME, or search)",
       cli::assignTo(options.cudaPath)},
      {Value, "--max-registers", "N", "CUDA: the limit for a kernel that states none",
       setMaxRegisters},
      {Value, "--cache-preference", "KIND", "CUDA: none, shared, l1 or equal, likewise",
       oneOf("--cache-preference=", {"none", "shared", "l1", "equal"}, setCachePreference)},
  };
}

static cli::OptionTable diagnosticOptions(CompileOptions &options) {
  auto enableRemarks = [&](const std::string &) { options.vectorizeRemarks = true; };
  return {
      {Prefix, "-Rpass=", "vectorize", "say what became a gather or stayed scalar, and why",
       oneOf("-Rpass=", {"vectorize"}, enableRemarks)},
      {Flag, "-v", "", "say what is being done", cli::setTrue(options.verbose)},
      {Flag, "--print-pipeline", "", "print the passes, as dcc-opt's --pass-pipeline takes them",
       cli::setTrue(options.printPipeline)},
      {Value, "--disable-pass", "NAME", "skip a pass", cli::appendTo(options.disabledPasses)},
      {Value, "--load-pass-plugin", "FILE", "load a plugin's passes",
       cli::appendTo(options.plugins)},
      {Value, "--pass-at", "POINT=PASSES", "add passes at a named point of the pipeline",
       cli::appendTo(options.addedPasses)},
      {Prefix, "--mlir-", "OPTION", "as in mlir-opt: --mlir-print-ir-after-all, --mlir-timing",
       forward("--mlir-", options.mlirArguments)},
      {Prefix, "-mlir-", "", "", forward("--mlir-", options.mlirArguments)},
  };
}

cli::OptionTable CompileOptions::table() {
  cli::OptionTable all;
  for (auto group : {sourceOptions, codeOptions, speedOptions, openClOptions, hostOptions,
                     cudaOptions, diagnosticOptions})
    std::ranges::move(group(*this), std::back_inserter(all));
  return cli::recordIn(settings, std::move(all));
}

std::string CompileOptions::findTuningFile() const {
  std::error_code absent;
  return tuningFile || std::filesystem::exists(getTuningPath(), absent) ? getTuningPath() : "";
}

std::vector<std::string> CompileOptions::listCpus() const {
  if (!cpus.empty())
    return cpus;
  return {isForArm() ? "armv8-a" : "native"};
}

void CompileOptions::setOnlyKernel(const std::string &name) {
  onlyKernel = name;
  if (language == Language::Cuda && name.ends_with('>'))
    clangArguments.push_back("-D__DCC_INSTANCE=" + name);
}

Status CompileOptions::setInput(const std::string &path) {
  input = path;
  if (hasExplicitLanguage || path == "-")
    return {};
  if (std::optional<Language> found = check::findLanguageOf(path)) {
    language = *found;
    return {};
  }
  std::string extension = std::filesystem::path(path).extension();
  if (extension.empty())
    return Error{ErrorCode::Usage,
                 concat("'", path, "' is neither a command nor a file with a known extension"),
                 "the commands are run, bench, tune, compare, check, explain and devices; -x names "
                 "a file's language"};
  return Error{
      ErrorCode::Usage,
      concat("cannot compile '", path, "': this dcc has no frontend for ", extension, " files"),
      concat("it compiles ", check::describeLanguages(), "; -x names a file's language")};
}

} // namespace dcc::driver
