// What the driver needs from a backend. Each file in `backends/` defines the rows of one.
#pragma once

#include "runtime/module/Module.h"
#include "tools/driver/Pipelines.h"

namespace dcc::driver {

/// A module that has been through `dc-prepare` and then a row's passes.
struct Lowered {
  const CompileOptions &options;
  Pipelines &pipelines;
  mlir::ModuleOp module;
  /// Every kernel of the source, whichever backends it is for.
  const std::vector<runtime::Kernel> &kernels;

  /// The value of a step whose errors are diagnostics.
  template <class T>
  [[nodiscard]] Result<T> take(mlir::FailureOr<T> result) const {
    DCC_TRY(pipelines.check(result));
    return std::move(*result);
  }
};

/// Refuses options that make no sense for a target, before the source is read.
using OptionCheck = Status (*)(const CompileOptions &);

inline Status acceptAnyOptions(const CompileOptions &) { return {}; }

/// One name in `--backends`.
struct Backend {
  std::string_view name;
  PassList addPasses;
  /// The driver fills in each image's `backend`, and its `kernels` if there are none.
  Result<std::vector<runtime::Image>> (*buildImages)(const Lowered &);
  OptionCheck checkOptions = acceptAnyOptions;
  /// If set, the kernels are built once for each of these.
  std::vector<CompileOptions> (*listVersions)(const CompileOptions &) = nullptr;
  /// If set, the files outside dcc that the code may depend on.
  std::vector<std::string> (*listTools)(const CompileOptions &) = nullptr;
};

/// One name in `--emit`.
struct EmitKind {
  std::string_view name;
  /// Whose source, native code and tuning it takes; empty if it is for none.
  std::string_view backend;
  PassList addPasses;
  Result<std::string> (*emit)(const Lowered &);
  OptionCheck checkOptions = acceptAnyOptions;
  /// Text for a person and another compiler is made at -O0, which leaves it closest to the source.
  bool isOptimized = true;
  /// What `--reflect` writes; null if this kind has nothing to say.
  Result<std::string> (*reflect)(const Lowered &) = nullptr;
};

} // namespace dcc::driver
