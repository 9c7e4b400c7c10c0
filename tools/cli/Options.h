// Command-line parsing that needs no LLVM, so that dcc and dcc-run share their options.
#pragma once

#include "runtime/support/Status.h"

#include <functional>
#include <span>
#include <vector>

namespace dcc::cli {

struct Option {
  enum class Form {
    /// `-g`
    Flag,
    /// `--out DIR` or `--out=DIR`; after one dash, `-I DIR` or `-IDIR`
    Value,
    /// `-Wall`: any word that starts with the name
    Prefix,
  };
  using Action = std::function<Status(const std::string &value)>;

  Form form;
  std::string_view name;
  /// Stands for the value in the help.
  std::string_view placeholder;
  /// Empty for another spelling of a listed option.
  std::string_view help;
  Action apply;
};

using OptionTable = std::vector<Option>;

OptionTable combine(OptionTable first, OptionTable second);

Option::Action setTo(auto &target, auto value) {
  return [&target, value](const std::string &) -> Status {
    target = value;
    return {};
  };
}
inline Option::Action setTrue(bool &target) { return setTo(target, true); }
/// `target` is a string, or an optional one.
Option::Action assignTo(auto &target) {
  return [&target](const std::string &value) -> Status {
    target = value;
    return {};
  };
}
Option::Action appendTo(std::vector<std::string> &target);

/// One use of an option.
struct Setting {
  std::string name;
  std::string value = {};
};

/// The same options, which also note each use in `settings`.
OptionTable recordIn(std::vector<Setting> &settings, OptionTable options);

/// Skips those that `options` does not have.
Status applySettings(const OptionTable &options, std::span<const Setting> settings);

/// Applies the first option that matches each word, and returns the other words. `-` is no option,
/// and nor is anything after `--`.
Result<std::vector<std::string>> parseOptions(const OptionTable &options,
                                              std::span<const std::string> words);

/// A line for each option.
std::string describeOptions(const OptionTable &options);

} // namespace dcc::cli
