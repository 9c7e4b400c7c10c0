#include "tools/driver/Compiler.h"

#include "backends/ring/Passes.h"
#include "dialects/dotcompute/Fusion.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Pass/PassManager.h"
#include "tools/check/Checker.h"
#include "tools/check/Collector.h"
#include "tools/check/LargeStack.h"
#include "tools/check/Reproducer.h"
#include "tools/check/Session.h"
#include "tools/check/TextOutput.h"
#include "tools/cli/Console.h"
#include "tools/cli/Signals.h"
#include "tools/driver/Backend.h"
#include "tools/driver/Backends.h"
#include "tools/driver/Describe.h"
#include "tools/driver/Diagnostics.h"
#include "tools/driver/ListInputs.h"
#include "tools/driver/NativeCode.h"
#include "tools/driver/Pipelines.h"
#include "tools/driver/Tuning.h"
#include "tools/launch/Names.h"
#include "llvm/Support/Signals.h"

using namespace mlir;

namespace dcc::driver {
namespace {

/// One source file on its way through the compiler.
class Compilation : check::Session {
public:
  Compilation(const CompileOptions &options, std::vector<PassList> passes)
      : options(options), passes(std::move(passes)) {}

  Result<std::string> toText(const EmitKind &kind, std::string *reflection) {
    DCC_TRY(prepare());
    DCC_TRY(useNative(*module, kind.backend));
    applyTuning(*module, kind.backend, DCC_TRY(readTuning(options.findTuningFile())),
                options.hints);
    std::vector<runtime::Kernel> kernels = DCC_TRY(describe());
    DCC_TRY(pipelines.run(kind.addPasses, *module));
    Lowered lowered{options, pipelines, *module, kernels};
    if (reflection)
      *reflection = DCC_TRY(kind.reflect(lowered));
    return kind.emit(lowered);
  }

  Result<runtime::Module> toModule() {
    DCC_TRY(prepare());
    runtime::Module result{DCC_TRY(describe()), {}};
    if (result.kernels.empty())
      return Error{
          ErrorCode::BadInput, concat("'", options.input, "' has no kernel"),
          options.language == Language::CSharp
              ? "mark a static method with [Kernel]"
              : "mark a function with [[dc::kernel]]; a template needs an explicit instantiation"};
    if (!options.onlyKernel.empty()) {
      result.kernels = {*DCC_TRY(launch::chooseKernel(result, options.onlyKernel))};
      for (Operation &op : llvm::make_early_inc_range(module->getOps()))
        if (isa<KernelOp>(op) && SymbolTable::getSymbolName(&op) != result.kernels.front().name)
          op.erase();
    }
    // All the images share each kernel's description, so that is completed first.
    std::vector<OwningOpRef<ModuleOp>> variants;
    variants.reserve(options.backends.size());
    for (const std::string &name : options.backends)
      variants.push_back(DCC_TRY(makeVariant(name, result.kernels)));
    Tuning tuning = DCC_TRY(readTuning(options.findTuningFile()));
    for (auto [name, variant] : llvm::zip(options.backends, variants))
      DCC_TRY(addImages(getBackend(name), variant ? *variant : *module, tuning, result));
    return result;
  }

  cache::Inputs listInputs() const { return driver::listInputs(options, *files); }

private:
  Status prepare() {
    DCC_TRY(pipelines.configure(passes));
    if (options.printPipeline)
      llvm::errs() << describePasses(options, passes);
    DCC_TRY(readSource(options));
    for (const auto &[name, kernels, temporaries] : options.fusions)
      Fusion{name, llvm::to_vector(kernels), llvm::to_vector(temporaries),
             UnknownLoc::get(&context)}
          .addTo(*module);
    DCC_TRY(runRules());
    return pipelines.run(addPreparePasses, *module);
  }

  /// A host sees a ring kernel's step, which each backend makes for itself.
  Result<std::vector<runtime::Kernel>> describe() {
    if (llvm::none_of(module->getOps<KernelOp>(), std::mem_fn(&KernelOp::getRingAttr)))
      return describeKernels(*module);
    OwningOpRef<ModuleOp> steps = module->clone();
    auto addPasses = [](OpPassManager &pm, const CompileOptions &) {
      pm.addNestedPass<KernelOp>(ring::createMakeStepPass());
    };
    DCC_TRY(pipelines.run(addPasses, *steps));
    return describeKernels(*steps);
  }

  /// The module with a backend's native code in place; null if it has none.
  Result<OwningOpRef<ModuleOp>> makeVariant(StringRef backend,
                                            std::vector<runtime::Kernel> &kernels) {
    if (!hasNativeCode(*module, backend))
      return OwningOpRef<ModuleOp>();
    OwningOpRef<ModuleOp> variant = module->clone();
    DCC_TRY(useNative(*variant, backend));
    for (auto [kernel, other] : llvm::zip(kernels, describeKernels(*variant)))
      addNeeds(kernel, other);
    return variant;
  }

  Status useNative(ModuleOp target, StringRef backend) {
    return useNativeCode(
        target, backend,
        [&](const std::string &name, const std::string &text) -> Result<OwningOpRef<ModuleOp>> {
          OwningOpRef<ModuleOp> outer = std::move(module);
          Status status = prepareText(name, text);
          std::swap(outer, module);
          DCC_TRY(status);
          return outer;
        });
  }

  Status prepareText(const std::string &name, const std::string &text) {
    CompileOptions own = options;
    own.hasExplicitLanguage = false;
    // The dependency file is the source's.
    own.clangArguments.erase(
        llvm::find_if(own.clangArguments, [](StringRef flag) { return flag.starts_with("-M"); }),
        own.clangArguments.end());
    DCC_TRY(own.setInput(name));
    files->replace(name, text);
    DCC_TRY(readSource(own));
    files->asked.read.erase(name);
    DCC_TRY(runRules());
    return pipelines.run(addPreparePasses, *module);
  }

  Status addImages(const Backend &backend, ModuleOp source, const Tuning &tuning,
                   runtime::Module &result) {
    for (const CompileOptions &version :
         backend.listVersions ? backend.listVersions(options) : std::vector{options}) {
      OwningOpRef<ModuleOp> copy = source.clone();
      applyTuning(*copy, backend.name, tuning, options.hints);
      DCC_TRY(pipelines.run(backend.addPasses, *copy, version));
      for (runtime::Image &image :
           DCC_TRY(backend.buildImages({version, pipelines, *copy, result.kernels}))) {
        image.backend = backend.name;
        if (image.kernels.empty())
          image.kernels = listKernelsFor(*module, backend.name);
        result.images.push_back(std::move(image));
      }
    }
    return {};
  }

  Status readSource(const CompileOptions &source) {
    TimingScope scope = pipelines.time("Frontend");
    check::dropReproducer();
    DCC_TRY(read(source, *files));
    return module ? pipelines.check(success()) : cli::alreadyReported();
  }

  Status runRules() {
    TimingScope scope = pipelines.time("Rules");
    check::Collector collector(context, options, check::Purpose::Compile);
    // The rules drop the source facts, which the sanitizer has yet to read.
    OwningOpRef<ModuleOp> copy = options.sanitize ? module->clone() : ModuleOp();
    collector.runRules(copy ? *copy : *module);
    std::vector<check::Finding> findings = collector.takeFindings();
    check::printFindings(findings, *files);
    return check::hasError(findings) ? cli::alreadyReported() : Status();
  }

  const CompileOptions &options;
  std::vector<PassList> passes;
  llvm::IntrusiveRefCntPtr<check::SourceFiles> files = check::SourceFiles::create();
  DiagnosticPrinter diagnostics{mlirSources, context, options};
  Pipelines pipelines{context, options, diagnostics};
};

/// Checks the options for each backend of a module, and returns their passes.
Result<std::vector<PassList>> planModule(const CompileOptions &options) {
  std::vector<PassList> passes;
  for (const std::string &name : options.backends) {
    DCC_TRY(getBackend(name).checkOptions(options));
    passes.push_back(getBackend(name).addPasses);
  }
  return passes;
}

void explainCrash(const cli::Crash &crash, const CompileOptions &options) {
  if (!options.disabledPasses.empty())
    cli::writeInHandler("cannot compile '", options.input,
                        "' without the passes that --disable-pass names");
  else
    cli::writeInHandler("internal compiler error: ", crash.cause(), ", while compiling '",
                        options.input, "'");
  if (std::string_view advice = options.disabledPasses.empty() ? check::saveReproducer() : "";
      !advice.empty())
    cli::writeInHandler("\ndcc: note: ", advice);
  if (options.verbose) {
    cli::writeInHandler("\n");
    llvm::sys::PrintStackTrace(llvm::errs());
  }
}

/// Calls `use` with a new compilation, on a large stack, and reports a crash as an error.
template <typename T>
Result<T> withCompilation(const CompileOptions &options, const std::vector<PassList> &passes,
                          cache::Inputs *inputs, llvm::function_ref<Result<T>(Compilation &)> use) {
  cli::CrashScope scope([&](const cli::Crash &crash) { explainCrash(crash, options); });

  DCC_TRY(loadPlugins(options));

  Result<T> result;
  check::onLargeStack([&] {
    Compilation compilation(options, passes);
    result = use(compilation);
    if (inputs && result.ok())
      *inputs = compilation.listInputs();
  });
  return result;
}

} // namespace

Result<std::string> compileToText(const CompileOptions &options, std::string_view kind,
                                  std::string *reflection, cache::Inputs *inputs) {
  const EmitKind &row = getEmitKind(kind);
  if (reflection && !row.reflect)
    return Error{ErrorCode::Usage, concat("--reflect cannot describe --emit=", kind),
                 "it describes spirv, msl and hlsl"};
  DCC_TRY(row.checkOptions(options));
  CompileOptions adjusted = options;
  adjusted.optLevel = row.isOptimized ? options.optLevel : 0;
  return withCompilation<std::string>(adjusted, {row.addPasses}, inputs,
                                      [&](Compilation &c) { return c.toText(row, reflection); });
}

Result<runtime::Module> compileToModule(const CompileOptions &options, cache::Inputs *inputs) {
  return withCompilation<runtime::Module>(options, DCC_TRY(planModule(options)), inputs,
                                          std::mem_fn(&Compilation::toModule));
}

Result<std::string> describePipeline(const CompileOptions &options) {
  DCC_TRY(loadPlugins(options));
  return describePasses(options, DCC_TRY(planModule(options)));
}

} // namespace dcc::driver
