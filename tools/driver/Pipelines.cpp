#include "tools/driver/Pipelines.h"

#include "backends/cpu/Pipeline.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "passes/Pipeline.h"
#include "tools/cli/Spelling.h"
#include "tools/opt/Registration.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace dcc::driver {

static FloatMode floatModeOf(const CompileOptions &options) {
  if (options.floatMode == "strict")
    return FloatMode::Strict;
  return options.floatMode == "fast" ? FloatMode::Fast : FloatMode::Default;
}

static void addPrepare(OpPassManager &pm, const CompileOptions &options) {
  PrepareOptions prepare;
  prepare.optLevel = options.optLevel;
  prepare.fp = floatModeOf(options);
  buildPreparePipeline(pm, prepare);
}

static void addLowerToCpu(OpPassManager &pm, const CompileOptions &options) {
  CpuPipelineOptions cpu;
  cpu.optLevel = options.optLevel;
  cpu.fp = floatModeOf(options);
  cpu.cpu = options.cpu;
  cpu.vectorWidth = options.vectorWidth;
  cpu.remarks = options.vectorizeRemarks;
  cpu.debugInfo = options.debugInfo;
  buildLowerToCpuPipeline(pm, cpu);
}

std::string describePasses(const CompileOptions &options) {
  OpPassManager pm(ModuleOp::getOperationName());
  addPrepare(pm, options);
  addLowerToCpu(pm, options);
  std::string text;
  llvm::raw_string_ostream stream(text);
  pm.printAsTextualPipeline(stream, /*pretty=*/true);
  return text + "\n";
}

static std::vector<std::string> listPassNames(const CompileOptions &options) {
  std::string text = describePasses(options);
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
  registerPasses();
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

Status Pipelines::configure() {
  if (!options.mlirArguments.empty()) {
    DCC_TRY(parseMlirOptions(options.mlirArguments));
    applyDefaultTimingManagerCLOptions(timing);
  }
  total = timing.getRootScope();
  return options.disabledPasses.empty() ? Status() : disablePasses();
}

Status Pipelines::disablePasses() {
  std::vector<std::string> known = listPassNames(options);
  for (const std::string &name : options.disabledPasses)
    if (!llvm::is_contained(known, name))
      return Error{ErrorCode::Usage, concat("the pipeline has no pass '", name, "'"),
                   cli::suggest(name, known, "--print-pipeline lists the passes")};
  context.registerActionHandler([&disabled = options.disabledPasses](
                                    function_ref<void()> execute, const tracing::Action &action) {
    const auto *pass = dyn_cast<PassExecutionAction>(&action);
    if (!pass || !llvm::is_contained(disabled, pass->getPass().getArgument()))
      execute();
  });
  return {};
}

LogicalResult Pipelines::run(Builder build, ModuleOp module) {
  PassManager pm(&context, ModuleOp::getOperationName());
  build(pm, options);
  if (!options.mlirArguments.empty() && failed(applyPassManagerCLOptions(pm)))
    return failure();
  pm.enableTiming(total);
  return pm.run(module);
}

LogicalResult Pipelines::prepare(ModuleOp module) { return run(addPrepare, module); }

LogicalResult Pipelines::lowerToCpu(ModuleOp module) { return run(addLowerToCpu, module); }

} // namespace dcc::driver
