#include "backends/cuda/Emit.h"
#include "backends/cuda/Pipeline.h"
#include "backends/cuda/dialect/Ops.h"
#include "runtime/abi/cuda_abi.h"
#include "tools/cli/Console.h"
#include "tools/driver/Backend.h"

using namespace mlir;

namespace dcc::driver {
namespace {

using Entries = decltype(runtime::Image::entries);

/// For a cubin or a report when no GPU is named: the oldest that every recent ptxas knows.
constexpr char kDefaultArchitecture[] = "sm_75";

Status checkArchitectures(const CompileOptions &options) {
  for (const std::string &name : options.cudaArchitectures)
    if (!isCudaArchitecture(name))
      return Error{ErrorCode::Usage,
                   concat("'", name, "' is no CUDA architecture that dcc supports"),
                   concat("name one as in sm_90; the oldest is ", kOldestCudaArchitecture.data())};
  return {};
}

Status checkOptions(const CompileOptions &options) {
  if (options.isRelocatable)
    return Error{ErrorCode::Usage, "the runtime cannot load relocatable code",
                 "--relocatable is for --emit=cubin, whose output nvlink takes"};
  if (!options.keepsPtx && options.cudaArchitectures.empty())
    return Error{ErrorCode::Usage, "--no-ptx would leave no code for CUDA",
                 "name the GPUs with --arch"};
  return checkArchitectures(options);
}

Status checkOneArchitecture(const CompileOptions &options) {
  if (options.cudaArchitectures.size() > 1)
    return Error{ErrorCode::Usage, "a cubin is for one architecture, but --arch names several",
                 "a module holds several: -o FILE.dcm --backends=cuda"};
  return checkArchitectures(options);
}

bool wantsLines(const CompileOptions &options) { return options.lineInfo || options.debugInfo; }

template <bool forRuntime>
void addPasses(OpPassManager &pm, const CompileOptions &options) {
  CudaPipelineOptions cuda;
  cuda.maxRegisters = options.maxRegisters;
  cuda.lineInfo = wantsLines(options);
  cuda.optLevel = options.optLevel;
  cuda.fp = floatModeOf(options);
  cuda.overlapVersions = forRuntime;
  cuda.fastVersions = forRuntime;
  buildLowerToNVVMPipeline(pm, cuda);
}

Entries readEntries(ModuleOp module) {
  Entries entries;
  for (NamedAttribute kernel : module->getAttrOfType<DictionaryAttr>(cuda::kEntriesAttr)) {
    runtime::Entry &entry = entries[kernel.getName().str()];
    for (NamedAttribute value : cast<DictionaryAttr>(kernel.getValue()))
      if (auto number = dyn_cast<IntegerAttr>(value.getValue()))
        entry.values[value.getName().str()] = number.getInt();
      else
        entry.symbol = cast<StringAttr>(value.getValue()).str();
  }
  return entries;
}

Result<std::string> toPtx(const Lowered &lowered, StringRef architecture) {
  if (!lowered.module->hasAttr(cuda::kEntriesAttr))
    DCC_TRY(lowered.pipelines.check(failure()));
  TimingScope scope = lowered.pipelines.time("LLVM");
  return lowered.take(emitPtx(lowered.module, architecture, CudaToolkit(lowered.options.cudaPath),
                              {lowered.options.optLevel, lowered.options.unrolls}));
}

void report(const Entries &entries, const Cubin &cubin, std::string_view architecture) {
  for (const auto &[name, entry] : entries)
    for (const KernelUsage &usage : cubin.usage)
      if (usage.symbol == entry.symbol)
        cli::say("note", concat("kernel '", name, "' on ", architecture, ": ", usage.registers,
                                " registers, ",
                                usage.staticSharedBytes + entry[abi::kCudaReservedSharedBytes],
                                " bytes of shared memory, ", usage.stackBytes, " bytes of stack, ",
                                usage.spillStoreBytes, " bytes of spill stores, ",
                                usage.spillLoadBytes, " bytes of spill loads"));
}

Result<std::string> toCubin(const Lowered &lowered, StringRef ptx,
                            const std::string &architecture) {
  const CompileOptions &options = lowered.options;
  TimingScope scope = lowered.pipelines.time("ptxas");
  llvm::Expected<Cubin> cubin = CudaToolkit(options.cudaPath)
                                    .assemble(ptx, architecture, options.optLevel,
                                              wantsLines(options), options.isRelocatable);
  if (!cubin)
    return Error{ErrorCode::Unsupported, llvm::toString(cubin.takeError())};
  if (options.verbose)
    report(readEntries(lowered.module), *cubin, architecture);
  return std::move(cubin->bytes);
}

/// Only ptxas knows the figures for -v, so it runs even where no cubin is wanted.
void reportOnly(const Lowered &lowered, StringRef ptx) {
  if (!lowered.options.verbose)
    return;
  std::vector<std::string> architectures = lowered.options.cudaArchitectures;
  if (architectures.empty())
    architectures = {kDefaultArchitecture};
  for (const std::string &architecture : architectures)
    if (Result<std::string> cubin = toCubin(lowered, ptx, architecture); !cubin.ok())
      cli::say("note", "cannot count registers: " + cubin.error().cause);
}

Result<std::string> emitPtxText(const Lowered &lowered) {
  const std::vector<std::string> &named = lowered.options.cudaArchitectures;
  std::string ptx = DCC_TRY(toPtx(lowered, named.size() == 1 ? StringRef(named.front())
                                                             : StringRef(kOldestCudaArchitecture)));
  reportOnly(lowered, ptx);
  return ptx;
}

Result<std::string> emitCubin(const Lowered &lowered) {
  const std::vector<std::string> &named = lowered.options.cudaArchitectures;
  std::string architecture = named.empty() ? kDefaultArchitecture : named.front();
  return toCubin(lowered, DCC_TRY(toPtx(lowered, architecture)), architecture);
}

Result<std::vector<runtime::Image>> buildImages(const Lowered &lowered) {
  runtime::Image ptx;
  ptx.target = abi::kCudaTarget;
  ptx.features = {kOldestCudaArchitecture.str(), abi::kCudaPtxFeature};
  ptx.bytes = DCC_TRY(toPtx(lowered, kOldestCudaArchitecture));
  ptx.entries = readEntries(lowered.module);
  std::vector images = {ptx};
  for (const std::string &architecture : lowered.options.cudaArchitectures) {
    runtime::Image &cubin = images.emplace_back(ptx);
    cubin.features = {architecture};
    cubin.bytes = DCC_TRY(toCubin(lowered, ptx.bytes, architecture));
  }
  if (images.size() == 1)
    reportOnly(lowered, ptx.bytes);
  if (!lowered.options.keepsPtx)
    images.erase(images.begin());
  return images;
}

std::vector<std::string> listTools(const CompileOptions &options) {
  return CudaToolkit(options.cudaPath).listCandidates();
}

} // namespace

extern const Backend kCudaBackend = {.name = "cuda",
                                     .addPasses = addPasses<true>,
                                     .buildImages = buildImages,
                                     .checkOptions = checkOptions,
                                     .listTools = listTools};
extern const EmitKind kPtxText = {"ptx", "cuda", addPasses<false>, emitPtxText, checkArchitectures};
extern const EmitKind kCubin = {"cubin", "cuda", addPasses<false>, emitCubin, checkOneArchitecture};

} // namespace dcc::driver
