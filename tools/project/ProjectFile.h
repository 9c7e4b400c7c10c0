// dcc.json, a project's options. docs/options.md lists its keys.
#pragma once

#include "tools/cli/Options.h"

namespace dcc::project {

/// The dcc.json in the folder of `source`, or the nearest above it. Empty if there is none.
Result<std::string> findFile(const std::string &source);

/// The options that the file stands for. Its paths count from its own folder.
Result<std::vector<cli::Setting>> readFile(const std::string &path);

/// Applies the settings of the file at `path`, but for those that `options` does not have.
Status apply(const std::string &path, std::span<const cli::Setting> settings,
             const cli::OptionTable &options);

} // namespace dcc::project
