// The part of dcc's command line that says how to compile.
#pragma once

#include "tools/check/SourceOptions.h"

namespace dcc::driver {

using check::Language;

struct CompileOptions : check::SourceOptions {
  /// The backends in a module.
  std::vector<std::string> backends = {"cpu"};

  /// If set, a module holds only the kernel that this names, as --kernel does.
  std::string onlyKernel;

  unsigned optLevel = 3;
  /// `strict`, `default` or `fast`.
  std::string floatMode = "default";
  std::string cpu = "native";
  /// If 0, the backend chooses.
  unsigned vectorWidth = 0;
  bool debugInfo = false;
  /// Only a launch sets this: the CPU image then needs the sanitizer's device.
  bool sanitize = false;

  /// The GPUs to build cubins for, as `sm_90`.
  std::vector<std::string> cudaArchitectures;
  /// If empty, the toolkit is searched for.
  std::string cudaPath;
  /// For kernels with no such hint of their own; 0 is no limit.
  unsigned maxRegisters = 0;
  bool lineInfo = false;

  bool vectorizeRemarks = false;
  bool verbose = false;

  bool printPipeline = false;
  std::vector<std::string> disabledPasses;
  /// Each starts with `--mlir-`.
  std::vector<std::string> mlirArguments;

  /// The options, which write to this object.
  cli::OptionTable table();

  /// Sets the language too, by the extension, unless -x has.
  Status setInput(const std::string &path);

  /// After `setInput`. In CUDA C, the name may be of an instance that the file itself never uses.
  void setOnlyKernel(const std::string &name);

  bool hasExplicitLanguage = false;
};

/// The items of a list with commas.
std::vector<std::string> splitList(const std::string &list);

/// Refuses a `value` of `option` that is not one of `choices`.
Status checkChoice(std::string_view option, const std::string &value,
                   const std::vector<std::string> &choices);

} // namespace dcc::driver
