#include "backends/cuda/Emit.h"
#include "backends/cuda/Tuning.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace dcc {

static constexpr StringLiteral kLibdevicePrefix = "__nv_";

static Triple getTriple() { return Triple("nvptx64-nvidia-cuda"); }

static const Target &getTarget() {
  static const Target *target = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // Addresses in shared and local memory have 32 bits. Only this option says so.
    cl::getRegisteredOptions()["nvptx-short-ptr"]->addOccurrence(0, "", "true");
    std::string unused;
    return TargetRegistry::lookupTarget(getTriple(), unused);
  }();
  return *target;
}

static unsigned getNumber(StringRef architecture) {
  unsigned number = 0;
  architecture.consume_front("sm_");
  architecture.consumeInteger(10, number);
  return number;
}

bool isCudaArchitecture(StringRef name) {
  std::unique_ptr<MCSubtargetInfo> info(getTarget().createMCSubtargetInfo(getTriple(), "", ""));
  return info->isCPUStringValid(name) && getNumber(name) >= getNumber(kOldestCudaArchitecture);
}

/// The first call that libdevice must answer, or null.
static mlir::LLVM::CallOp findLibdeviceCall(mlir::Operation *kernels) {
  mlir::LLVM::CallOp found;
  kernels->walk([&](mlir::LLVM::CallOp call) {
    if (!found && call.getCallee().value_or("").starts_with(kLibdevicePrefix))
      found = call;
  });
  return found;
}

static Error linkLibdevice(Module &module, const CudaToolkit &toolkit) {
  Expected<std::string> path = toolkit.findLibdevice();
  if (!path)
    return path.takeError();
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(*path, problem, module.getContext());
  if (!library)
    return createStringError("cannot read '" + *path + "': " + problem.getMessage());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  auto hide = [](Module &linked, const StringSet<> &added) {
    internalizeModule(linked,
                      [&](const GlobalValue &value) { return !added.contains(value.getName()); });
  };
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, hide))
    return createStringError("cannot link '" + *path + "'");
  for (Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with(kLibdevicePrefix))
      return createStringError("'" + *path + "' has no " + function.getName());
  module.addModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", 1);
  return Error::success();
}

mlir::FailureOr<std::string> emitPtx(mlir::ModuleOp lowered, StringRef architecture,
                                     const CudaToolkit &toolkit, Optimization optimization) {
  mlir::registerGPUDialectTranslation(*lowered.getContext());
  mlir::registerLLVMDialectTranslation(*lowered.getContext());
  mlir::registerNVVMDialectTranslation(*lowered.getContext());
  // Below this level, LLVM leaves accesses to local memory generic.
  optimization.level = std::max(optimization.level, 1U);
  std::unique_ptr<TargetMachine> machine(getTarget().createTargetMachine(
      getTriple(), architecture, architecture == kOldestCudaArchitecture ? "+ptx63" : "", {},
      std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));

  mlir::Operation *kernels = &lowered.getBody()->back();
  mlir::Builder builder(lowered);
  kernels->setAttr(mlir::LLVM::LLVMDialect::getDataLayoutAttrName(),
                   builder.getStringAttr(machine->createDataLayout().getStringRepresentation()));
  LLVMContext context;
  std::unique_ptr<Module> module = mlir::translateModuleToLLVMIR(kernels, context, "kernels");
  if (!module)
    return failure();
  module->setTargetTriple(getTriple());
  if (mlir::LLVM::CallOp call = findLibdeviceCall(kernels))
    if (Error error = linkLibdevice(*module, toolkit))
      return mlir::emitError(call.getLoc(), "on cuda this math needs libdevice, but ")
             << toString(std::move(error));
  optimize(*module, *machine, optimization, cuda::addTuningPasses);
  return generateCode(*module, *machine, CodeGenFileType::AssemblyFile);
}

} // namespace dcc
