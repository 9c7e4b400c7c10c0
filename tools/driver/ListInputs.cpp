#include "tools/driver/ListInputs.h"

#include "tools/cli/Folders.h"
#include "tools/driver/Backend.h"
#include "tools/driver/Backends.h"

#include <filesystem>
#include <link.h>

namespace dcc::driver {

using cache::Input;

static bool readsTheClock(llvm::StringRef text) {
  return text.contains("__TIME__") || text.contains("__DATE__") || text.contains("__TIMESTAMP__");
}

static std::vector<std::string> listLoadedCode() {
  std::error_code ignored;
  std::vector<std::string> paths = {std::filesystem::read_symlink("/proc/self/exe", ignored)};
  // What is loaded from memory comes from the program itself.
  auto add = [](dl_phdr_info *object, size_t, void *list) {
    if (llvm::StringRef path = object->dlpi_name;
        path.contains('/') && !path.starts_with("/proc/self/fd/"))
      static_cast<std::vector<std::string> *>(list)->emplace_back(path);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

cache::Inputs listInputs(const CompileOptions &options, const check::SourceFiles &files) {
  cache::Inputs inputs = {{}, llvm::none_of(options.clangArguments, readsTheClock)};
  std::set<std::string> configs;
  for (const auto &[path, file] : files.asked.read) {
    inputs.files.push_back(Input::ofContent(path, file->text.bytes()));
    inputs.isComplete &= !readsTheClock(file->text.bytes());
    for (const std::filesystem::path &folder : cli::listFoldersAbove(check::absolutePath(path)))
      configs.insert(folder / ".editorconfig");
  }
  for (const auto &[path, type] : files.asked.sought)
    if (!files.asked.read.contains(path))
      inputs.files.push_back(Input::ofPresence(path, type));
  if (std::string tuning = options.getTuningPath(); !tuning.empty())
    configs.insert(tuning);
  for (const std::string &path : configs)
    inputs.files.push_back(Input::observe(Input::Content, path));

  for (const std::string &path : listLoadedCode()) {
    inputs.files.push_back(Input::observe(Input::Stamp, path));
    // Its file has been removed since it was loaded.
    inputs.isComplete &= !inputs.files.back().fingerprint.empty();
  }
  std::vector<std::string> stamped(files.asked.listed.begin(), files.asked.listed.end());
  for (const std::string &name : options.backends)
    if (auto *listTools = getBackend(name).listTools)
      llvm::append_range(stamped, listTools(options));
  for (const std::string &path : stamped)
    inputs.files.push_back(Input::observe(Input::Stamp, path));
  return inputs;
}

} // namespace dcc::driver
