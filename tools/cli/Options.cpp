#include "tools/cli/Options.h"

#include "tools/cli/Spelling.h"

#include <algorithm>
#include <optional>

namespace dcc::cli {

using Form = Option::Form;

OptionTable combine(OptionTable first, OptionTable second) {
  std::ranges::move(second, std::back_inserter(first));
  return first;
}

Option::Action appendTo(std::vector<std::string> &target) {
  return [&target](const std::string &value) -> Status {
    target.push_back(value);
    return {};
  };
}

OptionTable recordIn(std::vector<Setting> &settings, OptionTable options) {
  for (Option &option : options)
    option.apply = [&settings, name = option.name, apply = option.apply](const std::string &value) {
      settings.push_back({std::string(name), value});
      return apply(value);
    };
  return options;
}

Status applySettings(const OptionTable &options, std::span<const Setting> settings) {
  for (const auto &[name, value] : settings)
    if (auto option = std::ranges::find(options, name, &Option::name); option != options.end())
      DCC_TRY(option->apply(value));
  return {};
}

/// What follows the option's name in `word`, if `word` is that option.
static std::optional<std::string> attachedValue(const Option &option, const std::string &word) {
  if (word == option.name)
    return "";
  if (option.form == Form::Flag || !word.starts_with(option.name))
    return std::nullopt;
  std::string rest = word.substr(option.name.size());
  if (option.form == Form::Prefix || !option.name.starts_with("--"))
    return rest;
  return rest.starts_with('=') ? std::optional(rest.substr(1)) : std::nullopt;
}

static Error unknownOption(const OptionTable &options, const std::string &word) {
  std::string name = word.substr(0, word.find('='));
  std::vector<std::string> known;
  for (const Option &option : options) {
    if (option.name == name)
      return {ErrorCode::Usage, concat("option '", name, "' takes no value")};
    if (option.name.starts_with("--"))
      known.emplace_back(option.name);
  }
  return {ErrorCode::Usage, concat("unknown option '", word, "'"),
          suggest(name, known, "--help lists the options")};
}

/// Applies the option that starts `words`, and returns how many words it took.
static Result<size_t> applyOption(const OptionTable &options, std::span<const std::string> words) {
  for (const Option &option : options) {
    std::optional<std::string> value = attachedValue(option, words[0]);
    if (!value)
      continue;
    bool takesNext = option.form == Form::Value && words[0] == option.name && words.size() > 1;
    if (takesNext)
      value = words[1];
    if (option.form == Form::Value && value->empty())
      return Error{ErrorCode::Usage,
                   concat("option '", option.name, "' needs a value: ", option.placeholder)};
    DCC_TRY(option.apply(*value));
    return takesNext ? 2 : 1;
  }
  return unknownOption(options, words[0]);
}

Result<std::vector<std::string>> parseOptions(const OptionTable &options,
                                              std::span<const std::string> words) {
  std::vector<std::string> others;
  while (!words.empty()) {
    if (words[0] == "--") {
      others.insert(others.end(), words.begin() + 1, words.end());
      break;
    }
    size_t taken = 1;
    if (words[0].starts_with('-') && words[0] != "-")
      taken = DCC_TRY(applyOption(options, words));
    else
      others.push_back(words[0]);
    words = words.subspan(taken);
  }
  return others;
}

std::string describeOptions(const OptionTable &options) {
  constexpr size_t kHelpColumn = 26;
  std::string text;
  for (const Option &option : options) {
    if (option.help.empty())
      continue;
    std::string line =
        concat("  ", option.name, option.form == Form::Value ? " " : "", option.placeholder, " ");
    line.resize(std::max(line.size(), kHelpColumn), ' ');
    text += concat(line, option.help, "\n");
  }
  return text;
}

} // namespace dcc::cli
