// The part of dcc's command line that says how to compile.
#pragma once

#include "tools/cache/Cache.h"
#include "tools/check/SourceOptions.h"

namespace dcc::driver {

using check::Language;

/// Counts that overrule the optimiser's own choices, by their names as a kernel's hints.
using Hints = std::map<std::string, int64_t>;

/// A hint that a tuning file may set, to a power of two.
struct TunableHint {
  const char *name;
  int64_t greatest;
};

// `dcc` itself cannot include the backends' headers. Tuning.cpp compares these with what they name.
inline constexpr TunableHint kCoarsenX = {"coarsen_x", 16}, kCoarsenY = {"coarsen_y", 16},
                             kGroupX = {"group_x", 1024}, kGroupY = {"group_y", 1024},
                             kUnroll = {"unroll", 32}, kVectorWidth = {"vector_width", 64};
inline constexpr TunableHint kTunableHints[] = {kCoarsenX, kCoarsenY, kGroupX,
                                                kGroupY,   kUnroll,   kVectorWidth};
/// Only --coarsen sets it.
inline constexpr char kCoarsenAlways[] = "coarsen_always";

struct FusionRequest {
  std::string name;
  std::vector<std::string> kernels;
  std::vector<std::string> temporaries = {};
};

struct CompileOptions : check::SourceOptions {
  /// The backends in a module.
  std::vector<std::string> backends = {"cpu"};

  /// Other sources of the same kernels, each in a language of its own.
  std::vector<std::string> alternatives;
  /// By backend, where it is not the backend's own.
  std::map<std::string, Language, std::less<>> preferredLanguages;
  /// Whether a backend may take a language that it does not prefer.
  bool translates = true;

  /// If set, a module holds only the kernel that this names, as --kernel does.
  std::string onlyKernel;

  unsigned optLevel = 3;
  /// `strict`, `default` or `fast`.
  std::string floatMode = "default";
  /// The host of the code, as `aarch64-linux-gnu`.
  std::string target = "x86_64-linux-gnu";
  /// Holds the target's headers and libraries.
  std::string sysroot;
  /// A module has a version for each. If empty, the default.
  std::vector<std::string> cpus;
  bool vectorizes = true;
  bool unrolls = true;
  /// Hints for kernels that have none of their own.
  std::vector<std::string> optimizations;
  std::string cachePreference;
  /// If 0, the backend chooses.
  unsigned vectorWidth = 0;
  std::vector<FusionRequest> fusions;
  /// For every kernel. They overrule the tuning file.
  Hints hints;
  /// If there is none, the one beside the source is read; if it is empty, none is.
  std::optional<std::string> tuningFile;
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
  bool keepsPtx = true;
  bool isRelocatable = false;

  bool vectorizeRemarks = false;
  bool verbose = false;

  bool printPipeline = false;
  std::vector<std::string> disabledPasses;
  /// Each starts with `--mlir-`.
  std::vector<std::string> mlirArguments;
  std::vector<std::string> plugins;
  /// Each is `POINT=PASSES`.
  std::vector<std::string> addedPasses;

  cache::Options cache;
  /// The dcc.json that was read, if any.
  std::string projectFile;
  /// The options that were applied, in order, for the cache to tell compilations apart by.
  std::vector<cli::Setting> settings;

  bool isForArm() const { return target.starts_with("aarch64"); }
  /// Where the tuning file is, or would be.
  std::string getTuningPath() const { return tuningFile.value_or(input + ".tuning.json"); }
  /// Empty if none is to be read.
  std::string findTuningFile() const;
  /// At least one.
  std::vector<std::string> listCpus() const;

  /// The options, which write to this object. `cache` has its own.
  cli::OptionTable table();

  /// Sets the language too, by the extension, unless -x has.
  Status setInput(const std::string &path);

  /// Whether `path` is taken as a module, and so is not compiled.
  bool namesModule(std::string_view path) const {
    return path.ends_with(".dcm") && !hasExplicitLanguage;
  }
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
