// The options that say how to read a source and what to report, for dcc and dcc-lsp alike.
#pragma once

#include "tools/cli/Options.h"

#include <cstdint>
#include <map>
#include <optional>

namespace dcc::check {

enum class Language : uint8_t { Cpp, OpenCl, Cuda, Mlir };

struct WarningOptions {
  static constexpr int kHighestLevel = 4;

  bool ignoreAll = false;
  bool areErrors = false;
  int level = kHighestLevel;
  bool strictBounds = false;
  /// -Wdc-advice or -Wno-dc-advice.
  std::optional<bool> advice;
  /// By a rule's number: -WDC006 or -Wno-DC006.
  std::map<int, bool> isOn;
  /// By a rule's number: -Werror=DC006 or -Wno-error=DC006.
  std::map<int, bool> isError;
};

struct SourceOptions {
  std::string input;
  Language language = Language::Cpp;
  /// -I, -D, -W and the like, for the C++ frontend.
  std::vector<std::string> clangArguments;
  WarningOptions warnings;

  /// The options, which write to this object.
  cli::OptionTable table();

  /// As messages name it.
  std::string inputName() const { return input == "-" ? "<stdin>" : input; }

  /// As -w does.
  void ignoreWarnings();
};

/// Passes an option on, as `name` and its value in one word.
cli::Option::Action forward(std::string_view name, std::vector<std::string> &to);

/// For an id that names no rule.
Error unknownRule(std::string_view id);

} // namespace dcc::check
