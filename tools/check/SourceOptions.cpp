#include "tools/check/SourceOptions.h"

#include "passes/diagnostics/Rules.h"
#include "tools/cli/Console.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>

using llvm::StringRef;

namespace dcc::check {

using enum cli::Option::Form;

namespace {

struct LanguageRow {
  Language language;
  std::string_view title;
  /// Spaces part the words of each.
  StringRef names, extensions;
};

constexpr LanguageRow kLanguages[] = {
    {Language::Cpp, "C++", "c++ cpp", ".cpp .cc .cxx .c++ .hpp .h"},
    {Language::CSharp, "C#", "cs", ".cs"},
    {Language::OpenCl, "OpenCL C", "cl", ".cl"},
    {Language::Cuda, "CUDA C", "cuda cu", ".cu .cuh"},
    {Language::Hlsl, "HLSL", "hlsl", ".hlsl"},
    {Language::Mlir, "MLIR", "mlir", ".mlir"},
};

std::optional<Language> findLanguage(StringRef LanguageRow::*words, StringRef word) {
  for (const LanguageRow &row : kLanguages)
    if (llvm::is_contained(llvm::split(row.*words, ' '), word))
      return row.language;
  return std::nullopt;
}

} // namespace

std::optional<Language> findLanguageNamed(std::string_view name) {
  return findLanguage(&LanguageRow::names, name);
}

std::optional<Language> findLanguageOf(const std::string &path) {
  return findLanguage(&LanguageRow::extensions, llvm::sys::path::extension(path).lower());
}

std::vector<std::string> listLanguageNames() {
  std::vector<std::string> names;
  for (const LanguageRow &row : kLanguages)
    for (StringRef name : llvm::split(row.names, ' '))
      names.push_back(name.str());
  return names;
}

std::string_view titleOf(Language language) {
  return std::ranges::find(kLanguages, language, &LanguageRow::language)->title;
}

std::string describeLanguages() {
  return join(kLanguages, ", ", [](const LanguageRow &row) {
    return concat(row.title, " (", row.extensions.split(' ').first.str(), ")");
  });
}

cli::Option::Action forward(std::string_view name, std::vector<std::string> &to) {
  return [name, &to](const std::string &value) -> Status {
    to.push_back(concat(name, value));
    return {};
  };
}

Error unknownRule(std::string_view id) {
  return {ErrorCode::Usage, concat("there is no rule '", id, "'"), "dcc explain lists the rules"};
}

/// `word` is what follows -W.
static bool isOurs(StringRef word) {
  word.consume_front("no-");
  word.consume_front("error=");
  return word.consume_front_insensitive("dc") &&
         (word.empty() || word.front() == '-' || llvm::isDigit(word.front()));
}

static Status setRule(WarningOptions &warnings, const std::string &word) {
  StringRef name = word;
  bool isSet = !name.consume_front("no-");
  if (name == "dc-advice") {
    warnings.advice = isSet;
    return {};
  }
  if (name == "dc-strict-bounds") {
    warnings.strictBounds = isSet;
    return {};
  }
  bool isAboutErrors = name.consume_front("error=");
  if (name.starts_with_insensitive("dc-"))
    return Error{ErrorCode::Usage, concat("unknown option '-W", word, "'"),
                 "there are -Wdc-advice and -Wdc-strict-bounds, and their -Wno- forms"};
  const Rule *rule = findRule(name);
  if (!rule)
    return unknownRule(name);
  if (rule->kind == Rule::Fatal && !isSet)
    cli::say("warning", concat("-W", word, " has no effect: ", rule->id.str(),
                               " is always an error, since such a kernel cannot be compiled"));
  if (isAboutErrors)
    warnings.isError[rule->number] = isSet;
  if (!isAboutErrors || isSet)
    warnings.isOn[rule->number] = isSet;
  return {};
}

void SourceOptions::ignoreWarnings() {
  warnings.ignoreAll = true;
  clangArguments.emplace_back("-w");
}

cli::OptionTable SourceOptions::table() {
  std::vector<std::string> &clang = clangArguments;
  auto addWarning = [this](const std::string &name) -> Status {
    if (isOurs(name))
      return setRule(warnings, name);
    if (name == "error" || name == "no-error")
      warnings.areErrors = name == "error";
    clangArguments.push_back("-W" + name);
    return {};
  };
  auto ignoreAll = [this](const std::string &) -> Status {
    ignoreWarnings();
    return {};
  };
  auto setLevel = [this](const std::string &text) -> Status {
    if (!llvm::to_integer(text, warnings.level, 10) || warnings.level < 0 ||
        warnings.level > WarningOptions::kHighestLevel)
      return Error{ErrorCode::Usage, concat("--warning-level takes a number from 0 to ",
                                            WarningOptions::kHighestLevel, ", not '", text, "'")};
    return {};
  };
  auto setThreadId = [this](const std::string &meaning) -> Status {
    if (meaning != "global" && meaning != "local")
      return Error{ErrorCode::Usage, concat("--thread-id is global or local, not '", meaning, "'")};
    isThreadIdLocal = meaning == "local";
    return {};
  };
  auto setNoWarn = [this](const std::string &list) -> Status {
    noWarn = noWarn.value_or("") + "," + list;
    return {};
  };
  return {
      {Value, "-I", "DIR", "search DIR for headers", forward("-I", clang)},
      {Value, "-isystem", "DIR", "search DIR for system headers", forward("-isystem", clang)},
      {Value, "-D", "NAME[=VALUE]", "define a macro", forward("-D", clang)},
      {Value, "-U", "NAME", "undefine a macro", forward("-U", clang)},
      {Prefix, "-std=", "STANDARD", "c++20 or later", forward("-std=", clang)},
      {Prefix, "-W", "WARNING", "as in Clang: -Wall, -Werror, -Wno-DC006, -Wdc-advice", addWarning},
      {Flag, "-w", "", "print no warnings", ignoreAll},
      {Value, "--warning-level", "0..4", "report only the rules up to this level (default: 4)",
       setLevel},
      {Value, "--thread-id", "global|local", "C#: ThreadId counts in the launch, or in the block",
       setThreadId},
      {Value, "--nowarn", "LIST", "C#: the rules to turn off (default: the project's NoWarn)",
       setNoWarn},
  };
}

} // namespace dcc::check
