#include "backends/cpu/Emit.h"
#include "backends/cpu/Pipeline.h"
#include "backends/cpu/sanitize/Pipeline.h"
#include "tools/cli/Console.h"
#include "tools/driver/Backend.h"

using namespace mlir;

namespace dcc::driver {

static Result<CpuTarget> findTarget(const CompileOptions &options, const std::string &name) {
  llvm::Expected<CpuTarget> target = CpuTarget::get(name);
  if (!target)
    return Error{ErrorCode::Usage, llvm::toString(target.takeError())};
  if (target->isArm() != options.isForArm())
    return Error{ErrorCode::Usage, concat("--cpu=", name, " is no processor of ", options.target),
                 options.isForArm() ? "try armv8-a, or a name such as neoverse-n1"
                                    : "add --target=aarch64-linux-gnu"};
  return std::move(*target);
}

static Result<CpuTarget> findTarget(const CompileOptions &options) {
  return findTarget(options, options.listCpus().back());
}

static Status checkOptions(const CompileOptions &options) {
  for (const std::string &name : options.listCpus()) {
    CpuTarget target = DCC_TRY(findTarget(options, name));
    if (options.verbose)
      cli::say("note", concat("compiling '", options.input, "' at -O", options.optLevel, " for ",
                              target.triple, " (", join(target.features, " "), ")"));
  }
  return {};
}

static Status checkOneCpu(const CompileOptions &options) {
  if (options.cpus.size() > 1)
    return Error{ErrorCode::Usage, "--emit is for one processor, but --cpu names several"};
  return checkOptions(options);
}

static std::vector<CompileOptions> listVersions(const CompileOptions &options) {
  std::vector<CompileOptions> versions;
  for (const std::string &name : options.listCpus()) {
    CompileOptions &version = versions.emplace_back(options);
    version.cpus = {name};
    version.vectorizeRemarks &= name == options.listCpus().back();
  }
  return versions;
}

static void addPasses(OpPassManager &pm, const CompileOptions &options) {
  CpuPipelineOptions cpu;
  cpu.optLevel = options.optLevel;
  cpu.fp = floatModeOf(options);
  cpu.cpu = options.listCpus().back();
  cpu.vectorWidth = options.vectorizes ? options.vectorWidth : 1;
  cpu.remarks = options.vectorizeRemarks;
  cpu.debugInfo = options.debugInfo || options.lineInfo;
  (options.sanitize ? buildLowerToSanitizedCpuPipeline : buildLowerToCpuPipeline)(pm, cpu);
}

template <CpuOutput output>
static Result<std::string> emit(const Lowered &lowered) {
  TimingScope scope = lowered.pipelines.time("LLVM");
  const CompileOptions &options = lowered.options;
  return lowered.take(
      emitCpu(lowered.module, DCC_TRY(findTarget(options)),
              {{options.optLevel, options.unrolls}, options.vectorizes, options.sysroot}, output));
}

static Result<std::vector<runtime::Image>> buildImages(const Lowered &lowered) {
  CpuTarget target = DCC_TRY(findTarget(lowered.options));
  runtime::Image image;
  image.target = target.triple;
  image.features = target.features;
  image.bytes = DCC_TRY(emit<CpuOutput::Image>(lowered));
  return std::vector{std::move(image)};
}

extern const Backend kCpuBackend = {"cpu", addPasses, buildImages, checkOptions, listVersions};
extern const EmitKind kLlvmText = {"llvm", "cpu", addPasses, emit<CpuOutput::LlvmIr>, checkOneCpu};
extern const EmitKind kAssemblyText = {"asm", "cpu", addPasses, emit<CpuOutput::Assembly>,
                                       checkOneCpu};

} // namespace dcc::driver
