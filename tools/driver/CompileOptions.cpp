#include "tools/driver/CompileOptions.h"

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

static cli::OptionTable sourceOptions(CompileOptions &options) {
  auto setLanguage = [&](const std::string &name) {
    options.language = name == "mlir"   ? Language::Mlir
                       : name == "cl"   ? Language::OpenCl
                       : name == "cuda" ? Language::Cuda
                                        : Language::Cpp;
    options.hasExplicitLanguage = true;
  };
  return cli::combine({{Value, "-x", "c++|cl|cuda|mlir", "the language (default: by the extension)",
                        oneOf("-x ", {"c++", "cpp", "cl", "cuda", "mlir"}, setLanguage)}},
                      options.SourceOptions::table());
}

static cli::OptionTable codeOptions(CompileOptions &options) {
  auto setLevel = [&](const std::string &level) { options.optLevel = std::stoi(level); };
  auto setFloatMode = [&](const std::string &mode) { options.floatMode = mode; };
  auto setWidth = [&](const std::string &width) { options.vectorWidth = std::stoi(width); };
  return {
      {Prefix, "-O", "0..3", "the optimisation level (default: 3)",
       oneOf("-O", {"0", "1", "2", "3"}, setLevel)},
      {Flag, "-g", "", "keep source locations", cli::setTrue(options.debugInfo)},
      {Value, "--fp", "MODE", "floating point: strict, default or fast",
       oneOf("--fp=", {"strict", "default", "fast"}, setFloatMode)},
      {Value, "--cpu", "NAME", "native (the default), x86-64, or x86-64-v2 to -v4",
       cli::assignTo(options.cpu)},
      {Value, "--vector-width", "N", "run N threads side by side on the CPU",
       oneOf("--vector-width=", {"1", "2", "4", "8", "16", "32", "64"}, setWidth)},
  };
}

static cli::OptionTable cudaOptions(CompileOptions &options) {
  auto setArchitectures = [&](const std::string &list) -> Status {
    options.cudaArchitectures = splitList(list);
    return {};
  };
  auto setMaxRegisters = [&](const std::string &text) -> Status {
    constexpr unsigned kMost = 255;
    const char *end = text.data() + text.size();
    options.maxRegisters = 0;
    if (std::from_chars(text.data(), end, options.maxRegisters).ptr != end ||
        options.maxRegisters < 1 || options.maxRegisters > kMost)
      return Error{ErrorCode::Usage, concat("--max-registers takes a number from 1 to ", kMost,
                                            ", not '", text, "'")};
    return {};
  };
  return {
      {Value, "--arch", "LIST", "CUDA: also build cubins, as for sm_75,sm_90", setArchitectures},
      {Value, "--cuda-path", "DIR", "CUDA: the toolkit (default: CUDA_HOME, or search)",
       cli::assignTo(options.cudaPath)},
      {Value, "--max-registers", "N", "CUDA: the limit for a kernel that states none",
       setMaxRegisters},
      {Flag, "--line-info", "", "CUDA: keep source lines for a profiler",
       cli::setTrue(options.lineInfo)},
      {Flag, "-lineinfo", "", "", cli::setTrue(options.lineInfo)},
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
      {Prefix, "--mlir-", "OPTION", "as in mlir-opt: --mlir-print-ir-after-all, --mlir-timing",
       forward("--mlir-", options.mlirArguments)},
      {Prefix, "-mlir-", "", "", forward("--mlir-", options.mlirArguments)},
  };
}

cli::OptionTable CompileOptions::table() {
  cli::OptionTable all;
  for (auto group : {sourceOptions, codeOptions, cudaOptions, diagnosticOptions})
    std::ranges::move(group(*this), std::back_inserter(all));
  return all;
}

void CompileOptions::setOnlyKernel(const std::string &name) {
  onlyKernel = name;
  if (language == Language::Cuda && name.ends_with('>'))
    clangArguments.push_back("-D__DCC_INSTANCE=" + name);
}

Status CompileOptions::setInput(const std::string &path) {
  constexpr std::string_view kCppExtensions[] = {".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h"};
  input = path;
  if (hasExplicitLanguage || path == "-")
    return {};
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  if (extension == ".mlir")
    language = Language::Mlir;
  else if (extension == ".cl")
    language = Language::OpenCl;
  else if (extension == ".cu" || extension == ".cuh")
    language = Language::Cuda;
  else if (extension.empty())
    return Error{ErrorCode::Usage,
                 concat("'", path, "' is neither a command nor a file with a known extension"),
                 "the commands are run, bench, compare, check, explain and devices; -x names a "
                 "file's language"};
  else if (std::ranges::count(kCppExtensions, extension) == 0)
    return Error{
        ErrorCode::Usage,
        concat("cannot compile '", path, "': this dcc has no frontend for ", extension, " files"),
        "it compiles C++ (.cpp, .cc), OpenCL C (.cl), CUDA C (.cu) and MLIR (.mlir); -x names a "
        "file's language"};
  return {};
}

} // namespace dcc::driver
