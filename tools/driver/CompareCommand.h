// `dcc compare`: turns its command line into the variants to run.
#pragma once

#include "tools/cli/Options.h"
#include "tools/launch/Differences.h"

namespace dcc::driver {

struct CompareOptions {
  /// Each holds the options of one more run, or the name of a backend.
  std::vector<std::string> against;
  launch::Tolerance tolerance;

  /// The options, which write to this object.
  cli::OptionTable table();
};

Status compareCommand(std::span<const std::string> words);

} // namespace dcc::driver
