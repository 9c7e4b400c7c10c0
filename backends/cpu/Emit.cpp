#include "backends/cpu/Emit.h"
#include "backends/cpu/Link.h"
#include "backends/cpu/Machine.h"
#include "backends/cpu/codegen/Tuning.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

namespace dcc {

static void configure(Module &module, const TargetMachine &machine, const CpuTarget &target) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    // The module has no location, and gdb does not search a unit whose file is unknown.
    if (DISubprogram *scope = function.getSubprogram())
      scope->getUnit()->replaceOperandWith(0, scope->getFile());
    function.addFnAttr("target-features", machine.getTargetFeatureString());
    // Otherwise LLVM deletes an access through a null pointer, and all that follows it.
    function.addFnAttr(Attribute::NullPointerIsValid);
    function.addFnAttr("tune-cpu", target.tuning);
    function.addFnAttr("prefer-vector-width", utostr(target.getVectorBits()));
    if (target.getVectorBits() < 512)
      function.addFnAttr(cpu::kMaskLanesAttribute, utostr(target.getVectorBits() / 32));
  }
}

/// `location`, inlined at `site` in place of its outermost call.
static DILocation *moveTo(DILocation *location, DILocation *site) {
  if (!location->getInlinedAt())
    return site;
  return DILocation::get(location->getContext(), location->getLine(), location->getColumn(),
                         location->getScope(), moveTo(location->getInlinedAt(), site));
}

/// Optimised code has many copies of a line, and gdb breaks on one for each inlined call. So each
/// block becomes a call of its own.
static void separateCopies(Function &function) {
  DISubprogram *scope = function.getSubprogram();
  if (!scope)
    return;
  for (BasicBlock &block : function) {
    DILocation *site = DILocation::getDistinct(scope->getContext(), scope->getLine(), 0, scope);
    for (Instruction &instruction : block)
      if (DILocation *location = instruction.getDebugLoc(); location && location->getInlinedAt())
        instruction.setDebugLoc(moveTo(location, site));
  }
}

namespace {

struct VectorizeOneThread : PassInfoMixin<VectorizeOneThread> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (!function.hasFnAttribute(kOneThreadAttribute))
      return PreservedAnalyses::all();
    return LoopVectorizePass(LoopVectorizeOptions()).run(function, analyses);
  }
};

} // namespace

static void addPassesAndVectorizer(PassBuilder &builder) {
  cpu::addTuningPasses(builder);
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (level.getSpeedupLevel() >= 2)
          passes.addPass(VectorizeOneThread());
      });
}

mlir::FailureOr<std::string> emitCpu(mlir::ModuleOp lowered, const CpuTarget &target,
                                     const CpuEmitOptions &options, CpuOutput output) {
  mlir::registerBuiltinDialectTranslation(*lowered.getContext());
  mlir::registerLLVMDialectTranslation(*lowered.getContext());
  LLVMContext context;
  std::unique_ptr<Module> module = mlir::translateModuleToLLVMIR(lowered, context, "kernels");
  if (!module)
    return failure();
  std::unique_ptr<TargetMachine> machine = createCpuMachine(target, options.optimization.level);
  configure(*module, *machine, target);
  optimize(*module, *machine, options.optimization,
           options.vectorizes ? addPassesAndVectorizer : cpu::addTuningPasses);
  if (options.optimization.level > 0)
    for_each(*module, separateCopies);

  if (output == CpuOutput::LlvmIr) {
    std::string text;
    raw_string_ostream(text) << *module;
    return text;
  }
  if (output == CpuOutput::Assembly)
    return generateCode(*module, *machine, CodeGenFileType::AssemblyFile);
  Expected<std::string> image = cpu::linkImage(
      generateCode(*module, *machine, CodeGenFileType::ObjectFile), target.triple, options.sysroot);
  if (!image)
    return mlir::emitError(lowered.getLoc(), "cannot link the CPU code: ")
           << toString(image.takeError());
  return std::move(*image);
}

} // namespace dcc
