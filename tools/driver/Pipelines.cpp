#include "tools/driver/Pipelines.h"

#include "backends/cpu/sanitize/Pipeline.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "passes/Extensions.h"
#include "passes/Pipeline.h"
#include "passes/hints/Passes.h"
#include "tools/check/Reproducer.h"
#include "tools/check/SourceFiles.h"
#include "tools/cli/Console.h"
#include "tools/cli/Spelling.h"
#include "tools/driver/Diagnostics.h"
#include "tools/opt/Registration.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace dcc::driver {

/// MLIR refuses to register a pipeline twice.
static void registerPassesOnce() {
  [[maybe_unused]] static const bool isDone = (registerPasses(), true);
}

Status loadPlugins(const CompileOptions &options) {
  if (options.plugins.empty() && options.addedPasses.empty())
    return {};
  registerPassesOnce();
  for (const std::string &path : options.plugins) {
    llvm::Expected<PassPlugin> plugin = PassPlugin::load(check::absolutePath(path));
    if (!plugin)
      return Error{ErrorCode::BadInput, llvm::toString(plugin.takeError())};
    plugin->registerPassRegistryCallbacks();
  }
  for (const std::string &request : options.addedPasses)
    if (llvm::Error problem = extendPipeline(request))
      return Error{ErrorCode::Usage, "--pass-at: " + llvm::toString(std::move(problem))};
  return {};
}

FloatMode floatModeOf(const CompileOptions &options) {
  if (options.floatMode == "strict")
    return FloatMode::Strict;
  return options.floatMode == "fast" ? FloatMode::Fast : FloatMode::Default;
}

void addPreparePasses(OpPassManager &pm, const CompileOptions &options) {
  PrepareOptions prepare;
  prepare.optLevel = options.optLevel;
  prepare.fp = floatModeOf(options);
  if (!options.optimizations.empty() || !options.cachePreference.empty() || !options.unrolls)
    pm.addNestedPass<KernelOp>(
        createDefaultHintsPass({.optimize = llvm::to_vector(options.optimizations),
                                .cachePreference = options.cachePreference,
                                .noUnrolling = !options.unrolls}));
  if (options.sanitize)
    addSanitizerProbes(pm);
  buildPreparePipeline(pm, prepare);
}

std::string describePasses(const CompileOptions &options, ArrayRef<PassList> backends) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (PassList addPasses : backends) {
    OpPassManager pm(ModuleOp::getOperationName());
    addPreparePasses(pm, options);
    addPasses(pm, options);
    pm.printAsTextualPipeline(stream, /*pretty=*/true);
    stream << "\n";
  }
  return text;
}

static std::vector<std::string> listPassNames(StringRef text) {
  std::vector<std::string> names;
  for (StringRef line : llvm::split(text, '\n')) {
    StringRef name = line.ltrim().take_until([](char c) { return StringRef("{,)").contains(c); });
    // A line that ends in a bracket names the op that the next passes run on.
    if (!name.empty() && !name.ends_with("("))
      names.push_back(name.str());
  }
  return names;
}

static Status parseMlirOptions(ArrayRef<std::string> arguments) {
  registerPassesOnce();
  registerAsmPrinterCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
  SmallVector<const char *> argv = {"dcc"};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());
  if (!llvm::cl::ParseCommandLineOptions(static_cast<int>(argv.size()), argv.data(), "",
                                         &llvm::errs()))
    return Error{ErrorCode::Usage, "invalid --mlir- option", "dcc-opt --help lists them"};
  return {};
}

Status Pipelines::configure(ArrayRef<PassList> backends) {
  if (!options.mlirArguments.empty()) {
    DCC_TRY(parseMlirOptions(options.mlirArguments));
    applyDefaultTimingManagerCLOptions(timing);
  }
  total = timing.getRootScope();
  return options.disabledPasses.empty() ? Status() : checkDisabledPasses(backends);
}

Status Pipelines::checkDisabledPasses(ArrayRef<PassList> backends) {
  std::vector<std::string> known = listPassNames(describePasses(options, backends));
  for (const std::string &name : options.disabledPasses)
    if (!llvm::is_contained(known, name))
      return Error{ErrorCode::Usage, concat("the pipeline has no pass '", name, "'"),
                   cli::suggest(name, known, "--print-pipeline lists the passes")};
  return {};
}

static Error internalError(std::string_view what) {
  Error error = cli::alreadyReported();
  error.cause = concat("internal compiler error: ", what);
  error.remedy = check::saveReproducer();
  return error;
}

Status Pipelines::run(PassList addPasses, ModuleOp module, const CompileOptions &version) {
  // After a pass that reported no error, only the verifier can have.
  bool lastPassWasSilent = false;
  // Passes are skipped only here, since the rules need all theirs.
  llvm::scope_exit restore([&] { context.registerActionHandler(nullptr); });
  context.registerActionHandler([&](function_ref<void()> execute, const tracing::Action &action) {
    const auto *pass = dyn_cast<PassExecutionAction>(&action);
    StringRef name = pass ? pass->getPass().getArgument() : "";
    bool hadFailed = diagnostics.sawError();
    if (name.empty() || !llvm::is_contained(options.disabledPasses, name))
      execute();
    if (!name.empty() && !hadFailed)
      lastPassWasSilent = !diagnostics.sawError();
  });
  PassManager pm(&context, ModuleOp::getOperationName());
  addPasses(pm, version);
  if (!options.mlirArguments.empty())
    DCC_TRY(check(applyPassManagerCLOptions(pm)));
  pm.enableTiming(total);
  check::prepareReproducer(pm, module);
  LogicalResult result = pm.run(module);
  if (diagnostics.sawError() && lastPassWasSilent && options.disabledPasses.empty())
    return internalError("a pass has left the code invalid");
  return check(result);
}

Status Pipelines::check(LogicalResult result) const {
  if (succeeded(result) && !diagnostics.sawError())
    return {};
  Error error = diagnostics.sawError() ? cli::alreadyReported()
                                       : internalError("a pass failed and gave no reason");
  if (!options.disabledPasses.empty())
    error.remedy = "a pass that --disable-pass skipped may be one that the compiler needs";
  return error;
}

} // namespace dcc::driver
