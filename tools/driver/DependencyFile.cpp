#include "tools/driver/DependencyFile.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"

namespace dcc::driver {

static std::string quote(const std::string &path) {
  llvm::SmallString<64> quoted;
  clang::quoteMakeTarget(path, quoted);
  return std::string(quoted);
}

static std::vector<std::string> listTargets(const CompileOptions &options,
                                            const OutputOptions &output) {
  if (!output.dependencyTargets.empty())
    return output.dependencyTargets;
  return {quote(output.nameTarget(options))};
}

/// What shapes the output, but is no source.
static std::vector<std::string> listSettingFiles(const CompileOptions &options) {
  std::vector<std::string> paths = options.plugins;
  if (!options.projectFile.empty())
    paths.push_back(options.projectFile);
  if (std::string tuning = options.findTuningFile(); !tuning.empty())
    paths.push_back(tuning);
  return paths;
}

std::vector<std::string> getDependencyFlags(const CompileOptions &options,
                                            const OutputOptions &output) {
  if (output.dependencyMode.empty() || !options.alternatives.empty() ||
      !llvm::is_contained({Language::Cpp, Language::OpenCl, Language::Cuda}, options.language))
    return {};
  std::vector<std::string> flags = {output.dependencyMode};
  for (const std::string &path : listSettingFiles(options))
    flags.insert(flags.end(), {"-Xclang", "-fdepfile-entry=" + path});
  for (const std::string &target : listTargets(options, output))
    flags.insert(flags.end(), {"-MT", target});
  if (output.phonyDependencies)
    flags.emplace_back("-MP");
  return flags;
}

std::string writeDependencies(const CompileOptions &options, const OutputOptions &output,
                              const cache::Inputs &inputs) {
  std::vector<std::string> paths = listSettingFiles(options);
  for (const cache::Input &input : inputs.files)
    if (input.kind == cache::Input::Content && !input.fingerprint.empty() &&
        !llvm::is_contained(paths, input.path))
      paths.push_back(input.path);
  std::string text = join(listTargets(options, output), " ") + ":";
  for (const std::string &path : paths)
    text += " \\\n  " + quote(path);
  text += "\n";
  if (output.phonyDependencies)
    for (const std::string &path : paths)
      text += quote(path) + ":\n";
  return text;
}

} // namespace dcc::driver
