// Where a compilation's options come from: dcc.json, a preset, and the command line.
#pragma once

#include "tools/driver/CompileOptions.h"
#include "tools/launch/LaunchOptions.h"

namespace dcc::driver {

struct ProjectOptions {
  /// If there is none, dcc.json is searched for; if it is empty, none is read.
  std::optional<std::string> file;

  /// The options, which write to this object. `--preset` is only checked.
  cli::OptionTable table();
};

/// Applies `words` to `compile` and to `others`, after the project file of `source`, and returns
/// the words that are no options. By default, the source is the first of those.
Result<std::vector<std::string>> parseCommandLine(CompileOptions &compile,
                                                  const cli::OptionTable &others,
                                                  std::span<const std::string> words,
                                                  const std::string &source = {});

/// What `dcc run` and `dcc bench` are asked to do.
struct LaunchCommand {
  /// `words` start with the command.
  static Result<LaunchCommand> parse(std::span<const std::string> words);

  CompileOptions compile;
  launch::LaunchOptions launch;
  bool readsModule = false;
};

} // namespace dcc::driver
