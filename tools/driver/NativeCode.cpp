#include "tools/driver/NativeCode.h"

#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/NativeCode.h"
#include "tools/cli/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace dcc::driver {

static Error refuse(Location location, const Twine &message) {
  emitError(location, message);
  return cli::alreadyReported();
}

/// Gives the text the lines that it has in its own file.
static std::string withLines(const NativeCode &code) {
  auto place = dyn_cast<FileLineColRange>(code.location);
  if (!place)
    return code.text.str();
  std::string file;
  llvm::raw_string_ostream(file).write_escaped(place.getFilename());
  return concat("#line ", place.getStartLine(), " \"", file, "\"\n", code.text.str(), "\n");
}

static bool isWritten(KernelOp kernel, Value span) {
  auto isOfSpan = [&](Value root) {
    auto data = root.getDefiningOp<DataOp>();
    return data && data.getSpan() == span;
  };
  auto visit = [&](Operation *op) {
    bool writes = isa<StoreOp, AtomicOp, CompareExchangeOp>(op) &&
                  llvm::any_of(getRoots(getAccessedAddress(op)), isOfSpan);
    return writes ? WalkResult::interrupt() : WalkResult::advance();
  };
  return kernel.walk(visit).wasInterrupted();
}

/// A sign, and the name of a struct, may differ.
static bool isAlike(Type lhs, Type rhs) {
  return sizeOf(lhs) == sizeOf(rhs) && alignmentOf(lhs) >= alignmentOf(rhs) &&
         isa<FloatType>(lhs) == isa<FloatType>(rhs) && lhs.isIntOrFloat() == rhs.isIntOrFloat() &&
         lhs.isInteger(1) == rhs.isInteger(1);
}

static Status checkSignature(KernelOp kernel, KernelOp native, Location location) {
  if (native.getNumArguments() != kernel.getNumArguments())
    return refuse(location,
                  concat("the kernel has ", kernel.getNumArguments(),
                         " parameters, but its native code has ", native.getNumArguments()));
  for (auto [index, own, other] : llvm::enumerate(kernel.getArguments(), native.getArguments())) {
    std::string name = "'" + kernel.getParameterName(index).str() + "'";
    auto span = dyn_cast<SpanType>(own.getType());
    if ((span != nullptr) != isa<SpanType>(other.getType()) ||
        !isAlike(kernel.getParameterDataType(index), native.getParameterDataType(index)))
      return refuse(location, "the native code takes another type for " + name);
    if (span && span.getReadOnly() && isWritten(native, other))
      return refuse(location, name + " is read-only, but the native code writes to it");
  }
  if (native.getBlockSize() && native.getBlockSize() != kernel.getBlockSize())
    return refuse(location, "the native code declares a block that the kernel does not");
  return {};
}

static Status replaceBody(KernelOp kernel, const NativeCode &code, StringRef backend,
                          CompileText compile) {
  StringRef extension = llvm::StringSwitch<StringRef>(backend)
                            .Case("cpu", ".cpp")
                            .Case("cuda", ".cu")
                            .Case("opencl", ".cl")
                            .Default("");
  if (extension.empty())
    return refuse(code.location,
                  "dcc compiles native code for cpu, cuda and opencl, but not for " + backend);
  OwningOpRef<ModuleOp> module =
      DCC_TRY(compile(("<native code>" + extension).str(), withLines(code)));
  auto kernels = llvm::to_vector(module->getOps<KernelOp>());
  if (kernels.size() != 1)
    return refuse(code.location,
                  concat("native code holds one kernel, but this has ", kernels.size()));
  if (kernel.getRing() || kernels[0].getRing())
    return refuse(code.location, "a ring kernel cannot have, or be, native code");
  DCC_TRY(checkSignature(kernel, kernels[0], code.location));
  kernel.getBody().takeBody(kernels[0].getBody());
  for (auto [argument, type] : llvm::zip(kernel.getArguments(), kernel.getArgumentTypes()))
    argument.setType(type);
  NamedAttrList hints(kernel.getHintsAttr());
  hints.erase(NativeCode::kHint);
  kernel.setHintsAttr(hints.getDictionary(kernel.getContext()));
  return {};
}

bool hasNativeCode(ModuleOp module, StringRef backend) {
  return llvm::any_of(module.getOps<KernelOp>(), [&](KernelOp kernel) {
    return NativeCode::find(kernel, backend).has_value();
  });
}

Status useNativeCode(ModuleOp module, StringRef backend, CompileText compile) {
  for (KernelOp kernel : module.getOps<KernelOp>())
    if (std::optional<NativeCode> code = NativeCode::find(kernel, backend))
      DCC_TRY(replaceBody(kernel, *code, backend, compile));
  return {};
}

void addNeeds(runtime::Kernel &kernel, const runtime::Kernel &other) {
  for (auto [reads, otherReads] : llvm::zip(kernel.readsAxis, other.readsAxis))
    reads |= otherReads;
  kernel.observesBlock |= other.observesBlock;
  kernel.staticSharedBytes = std::max(kernel.staticSharedBytes, other.staticSharedBytes);
  kernel.usesDynamicShared |= other.usesDynamicShared;
  kernel.defaultSharedBytes = std::max(kernel.defaultSharedBytes, other.defaultSharedBytes);
  kernel.widestBarrier = std::max(kernel.widestBarrier, other.widestBarrier);
  kernel.prints |= other.prints;
}

} // namespace dcc::driver
