// The options that say how to read a source and what to report, for dcc and dcc-lsp alike.
#pragma once

#include "tools/cli/Options.h"

#include <cstdint>
#include <map>
#include <optional>

namespace dcc::check {

enum class Language : uint8_t { Cpp, CSharp, OpenCl, Cuda, Hlsl, Mlir };

/// By a name that -x takes, or by a file's extension.
std::optional<Language> findLanguageNamed(std::string_view name);
std::optional<Language> findLanguageOf(const std::string &path);
std::vector<std::string> listLanguageNames();
/// As "OpenCL C".
std::string_view titleOf(Language language);
/// Each title, with its usual extension.
std::string describeLanguages();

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

  /// The other files of a C# compilation.
  std::vector<std::string> moreInputs;
  /// In C#, `ThreadId` is the index in the block.
  bool isThreadIdLocal = false;
  /// If given, it stands for the `NoWarn` of a C# file's project.
  std::optional<std::string> noWarn;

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
