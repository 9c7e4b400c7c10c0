// The part of dcc's command line that says what to write, and where.
#pragma once

#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

enum class OutputKind : uint8_t { Module, Object, Library, Text };

struct OutputOptions {
  /// `resolve` decides it.
  OutputKind kind = OutputKind::Module;
  std::string emit;
  bool isShared = false;
  std::string path;
  /// Empty if none is wanted.
  std::string headerPath;
  std::string csharpPath;
  /// Goes before the names of the launchers.
  std::string nameSpace;
  /// If empty, `--reflect` was not given.
  std::string reflectionPath;
  /// If empty, the default.
  std::vector<std::string> backends;

  /// `-MD` or `-MMD`, if a dependency file is wanted.
  std::string dependencyMode;
  std::string dependencyPath;
  std::vector<std::string> dependencyTargets;
  bool phonyDependencies = false;

  /// The options, which write to this object.
  cli::OptionTable table();

  /// Fills in the defaults, here and in `compile`, and checks the paths.
  Status resolve(CompileOptions &compile);

  /// Of every file that is to be written.
  std::vector<std::string> listPaths() const;

  /// The dependency file's target, if -MT names none.
  std::string nameTarget(const CompileOptions &compile) const;

private:
  Status chooseKind();
  Status checkPaths(const CompileOptions &compile) const;
};

} // namespace dcc::driver
