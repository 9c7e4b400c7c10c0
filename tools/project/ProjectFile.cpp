#include "tools/project/ProjectFile.h"

#include "tools/cli/Folders.h"
#include "tools/cli/Spelling.h"
#include "tools/project/JsonFile.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <sys/stat.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace dcc::project {
namespace {

constexpr int kMaxBrackets = 1000;

enum class Shape : uint8_t {
  /// A string or a whole number.
  Value,
  /// True gives the option, and false its opposite.
  Switch,
  /// A list of strings, for one option that takes them with commas.
  Joined,
  /// A list of strings, each for the option.
  Each,
  Path,
  Paths,
  /// An object, whose members each give the option a `NAME=VALUE`.
  Pairs,
};

struct Key {
  std::string_view name;
  Shape shape;
  std::string_view option;
  std::string_view opposite = {};
};

/// In the order that they are applied.
constexpr Key kKeys[] = {
    {"preset", Shape::Value, "--preset"},
    {"backends", Shape::Joined, "--backends"},
    {"cache_directory", Shape::Path, "--cache-dir"},
    {"cache_size", Shape::Value, "--cache-size"},
    {"cache_timeout", Shape::Value, "--cache-timeout"},
    {"compiler_flags", Shape::Each, "-Xcompiler"},
    {"cpu", Shape::Joined, "--cpu"},
    {"definitions", Shape::Pairs, "-D"},
    {"enable_auto_vectorization", Shape::Switch, "-fvectorize", "-fno-vectorize"},
    {"enable_caching", Shape::Switch, "--cache", "--no-cache"},
    {"enable_language_translation", Shape::Switch, "--translation", "--no-translation"},
    {"enable_loop_unrolling", Shape::Switch, "-funroll-loops", "-fno-unroll-loops"},
    {"floating_point_mode", Shape::Value, "--fp"},
    {"enable_fast_math", Shape::Switch, "-ffast-math", "-fno-fast-math"},
    {"generate_debug_info", Shape::Switch, "-g", "-g0"},
    {"generate_line_info", Shape::Switch, "--line-info", "--no-line-info"},
    {"generate_relocatable_code", Shape::Switch, "--relocatable", "--no-relocatable"},
    {"include_directories", Shape::Paths, "-I"},
    {"max_register_count", Shape::Value, "--max-registers"},
    {"optimization_hints", Shape::Joined, "--optimize"},
    {"optimization_level", Shape::Value, "-O"},
    {"preferred_cache_config", Shape::Value, "--cache-preference"},
    {"preferred_languages", Shape::Pairs, "--prefer-language"},
    {"target", Shape::Value, "--target"},
    {"target_architecture", Shape::Joined, "--arch"},
    {"use_ptx", Shape::Switch, "--ptx", "--no-ptx"},
    {"verbose_output", Shape::Switch, "-v"},
    {"warning_level", Shape::Value, "--warning-level"},
    {"warnings_as_errors", Shape::Switch, "-Werror", "-Wno-error"},
    {"warnings", Shape::Each, "-W"},
};

std::optional<std::string> toText(const json::Value &value) {
  if (std::optional<llvm::StringRef> text = value.getAsString())
    return text->contains('\0') ? std::nullopt : std::optional(text->str());
  if (std::optional<int64_t> number = value.getAsInteger())
    return concat(*number);
  return std::nullopt;
}

class Reader {
public:
  explicit Reader(const std::string &path) : path(path) {}

  Status add(const Key &key, const json::Value &value) {
    switch (key.shape) {
    case Shape::Switch:
      return addSwitch(key, value);
    case Shape::Pairs:
      return addPairs(key, value);
    case Shape::Value:
    case Shape::Path:
      return addText(key, value, "a string or a whole number");
    default:
      return addList(key, value);
    }
  }

  Error refuse(const std::string &why, std::string remedy = {}) const {
    return {ErrorCode::BadInput, concat(path, ": ", why), std::move(remedy)};
  }

  std::vector<cli::Setting> settings;

private:
  Error expect(const Key &key, std::string_view what) const {
    return refuse(concat("'", key.name, "' takes ", what));
  }

  Status addSwitch(const Key &key, const json::Value &value) {
    std::optional<bool> isOn = value.getAsBoolean();
    if (!isOn)
      return expect(key, "true or false");
    std::string option(*isOn ? key.option : key.opposite);
    if (option.starts_with("-W"))
      settings.push_back({"-W", option.substr(2)});
    else if (!option.empty())
      settings.push_back({option});
    return {};
  }

  Status addText(const Key &key, const json::Value &value, std::string_view expected) {
    std::optional<std::string> text = toText(value);
    if (!text || text->empty())
      return expect(key, expected);
    if (key.shape == Shape::Path || key.shape == Shape::Paths)
      text = fs::path(path).parent_path() / *text;
    settings.push_back({std::string(key.option), *text});
    return {};
  }

  /// One string counts as a list.
  Status addList(const Key &key, const json::Value &value) {
    size_t first = settings.size();
    for (const json::Value &item : value.getAsArray() ? *value.getAsArray() : json::Array{value})
      DCC_TRY(addText(key, item, "a list of strings"));
    if (key.shape == Shape::Joined && settings.size() > first) {
      settings[first].value =
          join(std::span(settings).subspan(first), ",", std::mem_fn(&cli::Setting::value));
      settings.resize(first + 1);
    }
    return {};
  }

  /// An empty string is a macro with no text; null is one that is 1, as with -DNAME.
  Status addPairs(const Key &key, const json::Value &value) {
    constexpr char kExpected[] =
        "an object whose values are strings, whole numbers, booleans or null";
    if (!value.getAsObject())
      return expect(key, kExpected);
    std::map<std::string, std::string> sorted;
    for (const auto &[name, given] : *value.getAsObject()) {
      std::optional<std::string> text = given.getAsNull() ? "1" : toText(given);
      if (std::optional<bool> truth = given.getAsBoolean())
        text = *truth ? "true" : "false";
      if (!text)
        return expect(key, kExpected);
      sorted[name.str()] = *text;
    }
    for (const auto &[name, text] : sorted)
      settings.push_back({std::string(key.option), concat(name, "=", text)});
    return {};
  }

  const std::string &path;
};

/// In a folder such as /tmp, anyone could have left a file whose flags run code.
bool isPlanted(const fs::path &file) {
  struct stat folder = {}, own = {};
  return stat(file.parent_path().c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
         lstat(file.c_str(), &own) == 0 && own.st_uid != geteuid() && own.st_uid != 0;
}

} // namespace

Result<std::string> findFile(const std::string &source) {
  std::error_code ignored;
  for (const fs::path &folder :
       cli::listFoldersAbove(fs::absolute(source, ignored).lexically_normal())) {
    fs::path file = folder / "dcc.json";
    if (!fs::is_regular_file(file, ignored))
      continue;
    if (isPlanted(file))
      return Error{ErrorCode::BadInput,
                   concat("'", file.native(), "' is another user's, in a shared folder"),
                   "name it with --config to use it, or give --no-config"};
    return (fs::proximate(folder, ignored) / "dcc.json").lexically_normal().native();
  }
  return "";
}

Result<std::vector<cli::Setting>> readFile(const std::string &path) {
  Reader reader(path);
  json::Value parsed = DCC_TRY(
      readJson(path, kMaxBrackets, [&](const std::string &why) { return reader.refuse(why); }));
  const json::Object *object = parsed.getAsObject();
  if (!object)
    return reader.refuse("it must hold an object");

  std::vector<std::string> known;
  for (const Key &key : kKeys) {
    known.emplace_back(key.name);
    if (const json::Value *value = object->get(key.name))
      DCC_TRY(reader.add(key, *value));
  }
  for (const auto &[name, value] : *object)
    if (std::ranges::count(known, name.str()) == 0)
      return reader.refuse(concat("there is no key '", name.str(), "'"),
                           cli::suggest(name.str(), known, "the keys are: " + join(known, ", ")));
  return std::move(reader.settings);
}

Status apply(const std::string &path, std::span<const cli::Setting> settings,
             const cli::OptionTable &options) {
  Status status = cli::applySettings(options, settings);
  if (status.ok())
    return {};
  return Reader(path).refuse(status.error().cause, status.error().remedy);
}

} // namespace dcc::project
