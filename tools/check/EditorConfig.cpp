#include "tools/check/EditorConfig.h"

#include "tools/check/SourceFiles.h"
#include "tools/cli/Folders.h"
#include "llvm/ADT/StringExtras.h"

#include <editorconfig/editorconfig.h>
#include <filesystem>

using llvm::StringRef;

namespace dcc::check {
namespace {

constexpr llvm::StringLiteral kRulePrefix = "dotnet_diagnostic.dc";
constexpr llvm::StringLiteral kBulkKey = "dotnet_analyzer_diagnostic.severity";

constexpr std::pair<llvm::StringLiteral, std::optional<Level>> kSeverities[] = {
    {"error", Level::Error},   {"warning", Level::Warning}, {"suggestion", Level::Remark},
    {"silent", Level::Silent}, {"none", Level::Off},        {"default", std::nullopt},
};

struct Setting {
  /// In lower case.
  StringRef key;
  StringRef value;
};

struct Line {
  Place place;
  /// Without its indentation.
  std::string text;
  bool isInSection;
};

/// The lines of the `.editorconfig` files above `source`, nearest file first. The library does not
/// say where a setting came from, and ignores those outside a section.
std::vector<Line> listLines(const std::string &source) {
  SourceFiles files;
  std::vector<Line> lines;
  bool isRoot = false;
  for (const std::filesystem::path &folder : cli::listFoldersAbove(source)) {
    if (isRoot)
      break;
    const SourceFile *file = files.find(folder / ".editorconfig");
    bool isInSection = false;
    for (unsigned number = 1; file && file->text.line(number); ++number) {
      StringRef whole = *file->text.line(number), text = whole;
      text.consume_front(kByteOrderMark);
      text = text.ltrim();
      isInSection |= text.starts_with("[");
      isRoot |=
          !isInSection && text.starts_with_insensitive("root") && text.contains_insensitive("true");
      unsigned column = whole.size() - text.size() + 1;
      lines.push_back({{file->path, number, column}, text.str(), isInSection});
    }
  }
  return lines;
}

Place locate(const std::string &source, Setting setting) {
  for (const auto &[place, text, isInSection] : listLines(source)) {
    StringRef rest = text;
    if (!rest.consume_front_insensitive(setting.key))
      continue;
    rest = rest.ltrim(" \t=:");
    if (setting.value.empty() ? rest.empty() : rest.starts_with(setting.value))
      return {place.file, place.line,
              static_cast<unsigned>(place.column + text.size() - rest.size())};
  }
  return {};
}

void apply(EditorConfig &config, const std::string &source, Setting setting) {
  auto complain = [&](Level level, std::string message) {
    config.problems.push_back({level, locate(source, setting), std::move(message)});
  };
  StringRef id = setting.key;
  bool isForAll = id == kBulkKey;
  bool isForRule = id.consume_front(kRulePrefix) && id.consume_back(".severity") &&
                   llvm::all_of(id, llvm::isDigit);
  if ((!isForAll && !isForRule) || setting.value.equals_insensitive("unset"))
    return;
  const Rule *rule = isForRule ? findRule("DC" + id.str()) : nullptr;
  if (isForRule && !rule)
    return complain(Level::Warning, concat("there is no rule 'DC", id.str(), "'"));

  const auto *severity = llvm::find_if(
      kSeverities, [&](const auto &row) { return row.first.equals_insensitive(setting.value); });
  if (severity == std::end(kSeverities))
    return complain(Level::Error,
                    concat("'", setting.value.str(),
                           "' is no severity; the choices are error, warning, suggestion, silent, "
                           "none and default"));
  if (!rule)
    config.forAllRules = severity->second;
  else if (rule->kind != Rule::Fatal)
    config.forRule[rule->number] = severity->second;
  else if (severity->second.value_or(Level::Error) != Level::Error)
    complain(Level::Warning, concat("this has no effect: ", rule->id.str(),
                                    " is always an error, since such a kernel cannot be compiled"));
}

/// DotCompute's documentation writes its settings with no section.
void applyOutsideSections(EditorConfig &config, const std::string &source) {
  std::vector<Line> lines = listLines(source);
  // The last to be applied wins: the nearest file, and its last line.
  std::ranges::sort(lines, {}, [](const Line &line) {
    return std::pair(line.place.file.size(), line.place.line);
  });
  for (const Line &line : lines) {
    auto [key, value] = StringRef(line.text).split('=');
    if (!line.isInSection)
      apply(config, source, {key.trim().lower(), value.trim()});
  }
}

Finding explainFailure(editorconfig_handle handle, int lineOrCode) {
  const char *file = editorconfig_handle_get_err_file(handle);
  if (lineOrCode < 0 || !file)
    return {Level::Warning,
            {},
            concat("cannot read .editorconfig: ", editorconfig_get_error_msg(lineOrCode))};
  return {Level::Warning,
          {file, static_cast<unsigned>(lineOrCode), 1},
          "this line is neither a [section] nor a 'key = value', so no .editorconfig applies"};
}

} // namespace

EditorConfig EditorConfig::read(const std::string &source) {
  std::string path = absolutePath(source);
  std::unique_ptr<void, int (*)(void *)> handle(editorconfig_handle_init(),
                                                editorconfig_handle_destroy);
  EditorConfig config;
  if (int failure = editorconfig_parse(path.c_str(), handle.get())) {
    config.problems.push_back(explainFailure(handle.get(), failure));
    return config;
  }
  applyOutsideSections(config, path);
  for (int index = 0; index < editorconfig_handle_get_name_value_count(handle.get()); ++index) {
    const char *key = nullptr, *value = nullptr;
    editorconfig_handle_get_name_value(handle.get(), index, &key, &value);
    apply(config, path, {key, value});
  }
  return config;
}

} // namespace dcc::check
