#include "tools/check/CSharpProject.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace dcc::check {

using Ids = std::vector<std::string>;

/// Gives the property a value, in which `$(NoWarn)` is the old one.
static void assign(Ids &noWarn, StringRef value) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(value, words, " \t\r\n;,");
  if (llvm::none_of(words, [](StringRef word) { return word.equals_insensitive("$(NoWarn)"); }))
    noWarn.clear();
  for (StringRef word : words)
    if (word.starts_with_insensitive("DC"))
      noWarn.push_back(word.str());
}

/// Only MSBuild can evaluate a condition, so a property under one is passed over.
static void readProperties(const SourceFile *project, Ids &noWarn) {
  bool isGroupPlain = false;
  for (StringRef rest = project ? StringRef(project->text.bytes()) : ""; rest.contains('<');) {
    rest = rest.split('<').second;
    auto [tag, after] = rest.split(rest.starts_with("!--") ? "-->" : ">");
    rest = after;
    if (tag.starts_with("PropertyGroup") || tag.starts_with("/PropertyGroup"))
      isGroupPlain = tag.starts_with("P") && !tag.contains("Condition");
    else if (isGroupPlain && tag.rtrim() == "NoWarn")
      assign(noWarn, rest.split('<').first);
  }
}

/// The one project file in a folder; else empty.
static fs::path findProject(const fs::path &folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (entry->path().extension() == ".csproj")
      found.push_back(entry->path());
  return found.size() == 1 ? found[0] : fs::path();
}

/// That of the nearest `Directory.Build.props`, and then of the nearest project.
static Ids findNoWarn(const fs::path &start, SourceFiles &files) {
  const SourceFile *defaults = nullptr, *project = nullptr;
  for (fs::path folder = start; !defaults || !project; folder = folder.parent_path()) {
    if (fs::path path = project ? fs::path() : findProject(folder); !path.empty())
      project = files.find(path);
    if (!defaults)
      defaults = files.find(folder / "Directory.Build.props");
    if (folder == folder.parent_path())
      break;
  }
  Ids noWarn;
  readProperties(defaults, noWarn);
  readProperties(project, noWarn);
  return noWarn;
}

Result<std::vector<CSharpSource>> readCSharpSources(const SourceOptions &options,
                                                    SourceFiles &files) {
  std::vector<CSharpSource> sources;
  std::set<const SourceFile *> seen;
  std::map<fs::path, Ids> byFolder;
  std::vector<std::string> paths = options.moreInputs;
  paths.insert(paths.begin(), options.input);
  for (const std::string &path : paths) {
    std::string name = path == "-" ? "<stdin>" : path;
    const SourceFile *file = DCC_TRY(files.readInput(path, name));
    if (!seen.insert(file).second)
      continue;
    auto [folder, isNew] = byFolder.try_emplace(fs::path(absolutePath(name)).parent_path());
    if (isNew && options.noWarn)
      assign(folder->second, *options.noWarn);
    else if (isNew)
      folder->second = findNoWarn(folder->first, files);
    sources.push_back({name, file->text.bytes(), folder->second});
  }
  return sources;
}

} // namespace dcc::check
