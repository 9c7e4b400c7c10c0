// The part of dcc's command line that says what to write, and where.
#pragma once

#include "tools/driver/Compiler.h"

#include <optional>

namespace dcc::driver {

struct OutputOptions {
  /// If absent, a module is written.
  std::optional<TextKind> emit;
  std::string path;

  /// `-MD` or `-MMD`, if a dependency file is wanted.
  std::string dependencyMode;
  std::string dependencyPath;
  std::vector<std::string> dependencyTargets;
  bool phonyDependencies = false;

  /// The options, which write to this object.
  cli::OptionTable table();

  /// Fills in the defaults, checks the paths, and asks the frontend for the dependency file.
  Status resolve(CompileOptions &compile);

private:
  Status requestDependencies(CompileOptions &compile);
};

} // namespace dcc::driver
