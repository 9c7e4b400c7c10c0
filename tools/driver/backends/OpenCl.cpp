#include "backends/opencl/Pipeline.h"
#include "backends/opencl/Requirements.h"
#include "backends/opencl/Spirv.h"
#include "backends/source/Emit.h"
#include "runtime/abi/opencl_abi.h"
#include "tools/check/SourceText.h"
#include "tools/driver/Backend.h"

using namespace mlir;

namespace dcc::driver {

template <bool isForDriver>
static void addPasses(OpPassManager &pm, const CompileOptions &) {
  buildLowerToOpenClPipeline(pm, isForDriver);
}

static Result<std::string> emitText(const Lowered &lowered) {
  ModuleOp module = lowered.module;
  auto kernels = llvm::to_vector(module.getOps<KernelOp>());
  return DCC_TRY(lowered.take(emitSource(kernels, SourceLanguage::OpenCl))).text;
}

static Result<std::string> emitSpirv(const Lowered &lowered) {
  ModuleOp module = lowered.module;
  auto kernels = llvm::to_vector(module.getOps<KernelOp>());
  if (kernels.empty())
    return Error{ErrorCode::BadInput,
                 concat("'", lowered.options.input, "' has no kernel for OpenCL")};
  SourceText source = DCC_TRY(lowered.take(emitSource(kernels, SourceLanguage::OpenCl)));
  for (auto [kernel, printed] : llvm::zip_equal(kernels, source.kernels))
    if (printed.longestTable > kMaxSpirvTableLength)
      DCC_TRY(lowered.pipelines.check(
          emitError(kernel.getLoc())
          << "OpenCL's SPIR-V holds constant arrays of up to " << kMaxSpirvTableLength
          << " elements, but this kernel has one of " << printed.longestTable));
  TimingScope scope = lowered.pipelines.time("SPIR-V");
  return lowered.take(compileToKernelSpirv(source.text, module.getLoc()));
}

static runtime::Image describeImage(KernelOp kernel, const PrintedKernel &printed) {
  OpenClRequirements needs = OpenClRequirements::of(kernel);
  runtime::Entry entry{
      printed.symbol,
      {{abi::kOpenClLocalBytes, needs.localBytes},
       {abi::kOpenClPrivateBytes, needs.privateBytes},
       {abi::kOpenClSynchronizes, needs.synchronizes},
       {abi::kOpenClLoopsBetweenBarriers, needs.synchronizes && needs.hasLoopWithoutBarrier},
       {abi::kOpenClConstantBytes, needs.constantBytes},
       {abi::kOpenClTakesDynamicShared, needs.takesDynamicShared}}};
  for (auto [index, message] : llvm::enumerate(printed.faults))
    entry.values[concat(abi::kOpenClFaultPrefix, check::toUtf8(message))] =
        static_cast<int64_t>(index) + 1;
  runtime::Image image;
  image.features.assign(needs.extensions.begin(), needs.extensions.end());
  image.kernels = {kernel.getSymName().str()};
  image.entries[image.kernels.front()] = std::move(entry);
  return image;
}

/// A module can do without, as any device takes the text. So a fault in LLVM's backend only warns.
static std::optional<std::string> trySpirv(const Lowered &lowered, const SourceText &source,
                                           Location location) {
  if (source.kernels.front().longestTable > kMaxSpirvTableLength)
    return std::nullopt;
  std::string complaint;
  {
    TimingScope scope = lowered.pipelines.time("SPIR-V");
    ScopedDiagnosticHandler handler(location.getContext(),
                                    [&](Diagnostic &error) { complaint += error.str(); });
    if (FailureOr<std::string> bytes = compileToKernelSpirv(source.text, location);
        succeeded(bytes))
      return bytes;
  }
  emitWarning(location, "the module holds this kernel as OpenCL C only, since ") << complaint;
  return std::nullopt;
}

/// Each kernel has its own images, so a device builds only what it runs, and needs no more.
static Result<std::vector<runtime::Image>> buildImages(const Lowered &lowered) {
  std::vector<runtime::Image> images;
  for (KernelOp kernel : ModuleOp(lowered.module).getOps<KernelOp>()) {
    SourceText source = DCC_TRY(lowered.take(emitSource(kernel, SourceLanguage::OpenClForRuntime)));
    runtime::Image image = describeImage(kernel, source.kernels.front());
    if (std::optional<std::string> bytes = trySpirv(lowered, source, kernel.getLoc())) {
      image.target = abi::kOpenClSpirvTarget;
      image.bytes = std::move(*bytes);
      images.push_back(image);
    }
    image.target = abi::kOpenClSourceTarget;
    image.bytes = std::move(source.text);
    images.push_back(std::move(image));
  }
  DCC_TRY(lowered.pipelines.check(success()));
  return images;
}

extern const Backend kOpenClBackend = {"opencl", addPasses<true>, buildImages};
extern const EmitKind kOpenClText = {"opencl", "opencl",         addPasses<false>,
                                     emitText, acceptAnyOptions, false};
extern const EmitKind kOpenClSpirv = {"spirv-opencl", "opencl", addPasses<true>, emitSpirv};

} // namespace dcc::driver
