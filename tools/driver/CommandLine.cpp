#include "tools/driver/CommandLine.h"

#include "tools/launch/Sanitize.h"
#include "tools/project/ProjectFile.h"

#include <algorithm>
#include <utility>

namespace dcc::driver {

using cli::Setting;

cli::OptionTable ProjectOptions::table() {
  using enum cli::Option::Form;
  auto checkPreset = [](const std::string &name) {
    return checkChoice("--preset=", name, {"debug", "balanced", "release"});
  };
  return {
      {Value, "--preset", "NAME", "debug (-O0 -g --fp=strict), balanced (-O2) or release (-O3)",
       checkPreset},
      {Value, "--config", "FILE", "default: the nearest dcc.json above the source",
       cli::assignTo(file)},
      {Flag, "--no-config", "", "read no dcc.json", cli::setTo(file, "")},
  };
}

static bool isPreset(const Setting &setting) { return setting.name == "--preset"; }

/// The last preset goes first, so that the options beside it win.
static void expandPreset(std::vector<Setting> &settings) {
  auto last = std::ranges::find_if(settings.rbegin(), settings.rend(), isPreset);
  if (last == settings.rend())
    return;
  std::string name = last->value;
  if (name == "debug")
    settings.insert(settings.begin(), {{"-O", "0"}, {"-g"}, {"--fp", "strict"}});
  else
    settings.insert(settings.begin(), {"-O", name == "balanced" ? "2" : "3"});
}

static std::string macroOf(const Setting &setting) {
  bool isMacro = setting.name == "-D" || setting.name == "-U";
  return isMacro ? setting.value.substr(0, setting.value.find_first_of("=(")) : "";
}

/// Drops what `given` replaces. The rest of a project's settings come before those.
static void dropReplaced(std::vector<Setting> &project, const std::vector<Setting> &given) {
  std::erase_if(project, [&](const Setting &setting) {
    return std::ranges::any_of(given, [&](const Setting &other) {
      return (isPreset(setting) && isPreset(other)) ||
             (!macroOf(setting).empty() && macroOf(setting) == macroOf(other));
    });
  });
}

/// All the C# files are one compilation, so only the first stays an operand.
static std::vector<std::string> takeMoreInputs(std::vector<std::string> &operands) {
  std::vector<std::string> more;
  bool isFirst = true;
  std::erase_if(operands, [&](const std::string &word) {
    // As in `name=file.cs`.
    bool isAssignment = word.find('=') < word.find('/');
    if (!word.ends_with(".cs") || isAssignment || std::exchange(isFirst, false))
      return false;
    more.push_back(word);
    return true;
  });
  return more;
}

Result<std::vector<std::string>> parseCommandLine(CompileOptions &compile,
                                                  const cli::OptionTable &others,
                                                  std::span<const std::string> words,
                                                  const std::string &source) {
  ProjectOptions project;
  cli::OptionTable table = cli::combine(cli::combine(compile.table(), compile.cache.table()),
                                        cli::combine(project.table(), others));
  cli::OptionTable idle = table;
  for (cli::Option &option : idle)
    option.apply = [](const std::string &) { return Status(); };
  std::vector<Setting> given;
  std::vector<std::string> operands = DCC_TRY(cli::parseOptions(cli::recordIn(given, idle), words));
  DCC_TRY(cli::applySettings(project.table(), given));

  std::string path = source.empty() && !operands.empty() ? operands.front() : source;
  if (!project.file && !path.empty() && !path.ends_with(".dcm"))
    project.file = DCC_TRY(project::findFile(path));
  compile.projectFile = project.file.value_or("");
  std::vector<Setting> early, late;
  if (!compile.projectFile.empty())
    early = DCC_TRY(project::readFile(compile.projectFile));
  dropReplaced(early, given);
  // The first folder to be named is the first to be searched.
  auto isFolder = [](const Setting &setting) { return setting.name == "-I"; };
  std::ranges::copy_if(early, std::back_inserter(late), isFolder);
  std::erase_if(early, isFolder);

  expandPreset(early);
  expandPreset(given);
  DCC_TRY(project::apply(compile.projectFile, early, table));
  DCC_TRY(cli::applySettings(table, given));
  DCC_TRY(project::apply(compile.projectFile, late, table));
  compile.moreInputs = takeMoreInputs(operands);
  return operands;
}

Result<LaunchCommand> LaunchCommand::parse(std::span<const std::string> words) {
  LaunchCommand command;
  auto &[compile, launch, readsModule] = command;
  launch.bench = words.front() == "bench";
  launch::SanitizeOption sanitize;
  DCC_TRY(launch.setOperands(DCC_TRY(parseCommandLine(
      compile, cli::combine(launch.table(), sanitize.table()), words.subspan(1)))));
  readsModule = compile.namesModule(launch.input);
  DCC_TRY(sanitize.applyTo(launch, readsModule));
  if (!readsModule)
    DCC_TRY(compile.setInput(launch.input));
  compile.sanitize = launch.sanitize;
  compile.backends = {launch.backend};
  compile.setOnlyKernel(launch.kernel);
  return command;
}

} // namespace dcc::driver
