#include "tools/driver/Compiler.h"

#include "backends/cpu/Emit.h"
#include "backends/cpu/Target.h"
#include "frontend/cpp/Frontend.h"
#include "mlir/Parser/Parser.h"
#include "tools/cli/Console.h"
#include "tools/cli/InputFile.h"
#include "tools/cli/Signals.h"
#include "tools/driver/Describe.h"
#include "tools/driver/Diagnostics.h"
#include "tools/driver/Pipelines.h"
#include "tools/opt/Registration.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/thread.h"

using namespace mlir;

namespace dcc::driver {
namespace {

/// Clang, the frontend and MLIR all recurse as deeply as the source nests.
constexpr unsigned kStackBytes = 512U << 20;
constexpr size_t kMaxMlirBytes = size_t{256} << 20;

DialectRegistry makeRegistry() {
  DialectRegistry registry;
  registerDialects(registry);
  return registry;
}

/// One source file on its way through the compiler.
class Compilation {
public:
  Compilation(const CompileOptions &options, CpuTarget target)
      : options(options), target(std::move(target)) {
    context.printOpOnDiagnostic(false);
  }

  Result<std::string> toText(TextKind kind) {
    DCC_TRY(prepare());
    if (kind != TextKind::Mlir)
      return emitForCpu(kind == TextKind::LlvmIr ? CpuOutput::LlvmIr : CpuOutput::Assembly);
    std::string text;
    llvm::raw_string_ostream stream(text);
    module->print(stream,
                  options.debugInfo ? OpPrintingFlags().enableDebugInfo() : OpPrintingFlags());
    return text;
  }

  Result<runtime::Module> toModule() {
    DCC_TRY(prepare());
    runtime::Module result{describeKernels(*module), {}};
    if (result.kernels.empty())
      return Error{
          ErrorCode::BadInput, concat("'", options.input, "' has no kernel"),
          "mark a function with [[dc::kernel]]; a template needs an explicit instantiation"};
    runtime::Image &image = result.images.emplace_back();
    image.backend = "cpu";
    image.target = target.triple;
    image.features.assign(target.features.begin(), target.features.end());
    image.kernels = listKernelsFor(*module, image.backend);
    image.bytes = DCC_TRY(emitForCpu(CpuOutput::Image));
    return result;
  }

private:
  Status prepare() {
    DCC_TRY(pipelines.configure());
    if (options.printPipeline)
      llvm::errs() << describePasses(options);
    DCC_TRY(readSource());
    return check(pipelines.prepare(*module));
  }

  Status readSource() {
    TimingScope scope = pipelines.time("Frontend");
    if (options.input != "-" && access(options.input.c_str(), R_OK) != 0)
      return systemError(concat("cannot open '", options.input, "'"), errno);
    if (options.language == Language::Mlir)
      DCC_TRY(parseMlir());
    else
      module = importCpp(context, options.input, {options.clangArguments});
    return module ? check(success()) : cli::alreadyReported();
  }

  Status parseMlir() {
    cli::InputFile file = DCC_TRY(cli::InputFile::open(options.input));
    std::string bytes = DCC_TRY(file.readUpTo(kMaxMlirBytes + 1));
    if (bytes.size() > kMaxMlirBytes)
      return Error{ErrorCode::LimitExceeded,
                   concat("'", file.path(), "' is over the limit of 256 MiB")};
    StringRef text = bytes;
    text.consume_front("\xef\xbb\xbf");
    sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(text, file.path() == "-" ? "<stdin>" : file.path()),
        SMLoc());
    module = parseSourceFile<ModuleOp>(sources, &context);
    return {};
  }

  Result<std::string> emitForCpu(CpuOutput output) {
    DCC_TRY(check(pipelines.lowerToCpu(*module)));
    TimingScope scope = pipelines.time("LLVM");
    FailureOr<std::string> bytes = emitCpu(*module, target, options.optLevel, output);
    DCC_TRY(check(bytes));
    return *bytes;
  }

  Status check(LogicalResult result) const {
    if (succeeded(result) && !diagnostics.sawError())
      return {};
    Error error = cli::alreadyReported();
    if (!diagnostics.sawError())
      error.cause = "internal compiler error: a pass failed and gave no reason";
    if (!options.disabledPasses.empty())
      error.remedy = "a pass that --disable-pass skipped may be one that the compiler needs";
    return error;
  }

  const CompileOptions &options;
  CpuTarget target;
  MLIRContext context{makeRegistry(), MLIRContext::Threading::DISABLED};
  llvm::SourceMgr sources;
  DiagnosticPrinter diagnostics{sources, context, options};
  Pipelines pipelines{context, options};
  OwningOpRef<ModuleOp> module;
};

Result<CpuTarget> findTarget(const CompileOptions &options) {
  llvm::Expected<CpuTarget> target = CpuTarget::get(options.cpu);
  if (!target)
    return Error{ErrorCode::Usage, llvm::toString(target.takeError())};
  if (options.verbose)
    cli::say("note", concat("compiling '", options.input, "' at -O", options.optLevel, " for ",
                            target->triple, " (", join(target->features, " "), ")"));
  return std::move(*target);
}

void explainCrash(const cli::Crash &crash, const CompileOptions &options) {
  if (!options.disabledPasses.empty())
    cli::writeInHandler("cannot compile '", options.input,
                        "' without the passes that --disable-pass names");
  else
    cli::writeInHandler("internal compiler error: ", crash.cause(), ", while compiling '",
                        options.input, "'");
  if (options.verbose) {
    cli::writeInHandler("\n");
    llvm::sys::PrintStackTrace(llvm::errs());
  }
}

/// Calls `use` with a new compilation, on a large stack, and reports a crash as an error.
template <typename T>
Result<T> withCompilation(const CompileOptions &options,
                          llvm::function_ref<Result<T>(Compilation &)> use) {
  cli::CrashScope scope([&](const cli::Crash &crash) { explainCrash(crash, options); });
  CpuTarget target = DCC_TRY(findTarget(options));
  Result<T> result;
  llvm::thread(std::optional(kStackBytes), [&] {
    cli::useAlternateSignalStack();
    Compilation compilation(options, target);
    result = use(compilation);
  }).join();
  return result;
}

} // namespace

Result<std::string> compileToText(const CompileOptions &options, TextKind kind) {
  return withCompilation<std::string>(options, [&](Compilation &c) { return c.toText(kind); });
}

Result<runtime::Module> compileToModule(const CompileOptions &options) {
  return withCompilation<runtime::Module>(options, [](Compilation &c) { return c.toModule(); });
}

Result<std::string> describePipeline(const CompileOptions &options) {
  DCC_TRY(findTarget(options));
  return describePasses(options);
}

} // namespace dcc::driver
