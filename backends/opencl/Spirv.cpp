#include "backends/opencl/Spirv.h"

#include "backends/llvm/SkippingPassManager.h"
#include "backends/spirv/SpirvTools.h"
#include "mlir/IR/Diagnostics.h"
#include "runtime/abi/opencl_abi.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace dcc {

/// LLVM gives some of OpenCL 1.2's atomics the scope of a work-group, and leaves the others, and
/// `mem_fence`, as calls to nothing. So each is spelled as its instruction.
static constexpr StringLiteral kInstructions = R"(
#define DCC_BUILTIN __attribute__((overloadable, convergent))
#define DCC_DEVICE 1
#define DCC_UPDATE(name, instruction, T, space)                                                    \
  DCC_BUILTIN T __spirv_Atomic##instruction(volatile space T *, int, int, T);                      \
  DCC_BUILTIN static T __dcc_##name(volatile space T *address, T value) {                          \
    return __spirv_Atomic##instruction(address, DCC_DEVICE, 0, value);                             \
  }
#define DCC_ATOMICS(T, sign, space)                                                                \
  DCC_UPDATE(add, IAdd, T, space) DCC_UPDATE(sub, ISub, T, space)                                  \
  DCC_UPDATE(min, sign##Min, T, space) DCC_UPDATE(max, sign##Max, T, space)                        \
  DCC_UPDATE(and, And, T, space) DCC_UPDATE(or, Or, T, space) DCC_UPDATE(xor, Xor, T, space)       \
  DCC_UPDATE(xchg, Exchange, T, space)                                                             \
  DCC_BUILTIN T __spirv_AtomicCompareExchange(volatile space T *, int, int, int, T, T);            \
  DCC_BUILTIN static T __dcc_cmpxchg(volatile space T *address, T expected, T desired) {           \
    return __spirv_AtomicCompareExchange(address, DCC_DEVICE, 0, 0, desired, expected);            \
  }
#define DCC_WORD(T, sign) DCC_ATOMICS(T, sign, __global) DCC_ATOMICS(T, sign, __local)
DCC_WORD(int, S) DCC_WORD(uint, U) DCC_WORD(long, S) DCC_WORD(ulong, U)
#define mem_fence(flags) atomic_work_item_fence(flags, memory_order_seq_cst, memory_scope_work_group)
)";

static std::string makePrelude() {
  std::string text = kInstructions.str();
  for (StringRef update : {"add", "sub", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"})
    for (StringRef family : {"atomic_", "atom_"})
      text += ("#define " + family + update + "(...) __dcc_" + update + "(__VA_ARGS__)\n").str();
  return text + "#line 1\n";
}

static std::unique_ptr<Module> runClang(StringRef source, LLVMContext &context, raw_ostream &log) {
  constexpr char kName[] = "kernel.cl";
  std::string triple(abi::kOpenClSpirvTarget);
  clang::CompilerInstance compiler;
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  compiler.setVerboseOutputStream(log);
  clang::CompilerInvocation::CreateFromArgs(
      compiler.getInvocation(),
      {"-triple", triple.c_str(), "-cl-std=CL3.0", "-finclude-default-header",
       "-fdeclare-opencl-builtins", "-resource-dir", DCC_CLANG_RESOURCES, "-O1",
       "-disable-llvm-passes", "-disable-lifetime-markers", "-relaxed-aliasing", "-w",
       "-discard-value-names", "-fbracket-depth", "65000", "-x", "cl", kName},
      compiler.getDiagnostics());
  compiler.getPreprocessorOpts().addRemappedFile(
      kName, MemoryBuffer::getMemBufferCopy(makePrelude() + source.str()).release());
  clang::EmitLLVMOnlyAction action(&context);
  return compiler.ExecuteAction(action) ? action.takeModule() : nullptr;
}

template <class T>
static SmallVector<T *> listAll(Function &function, function_ref<bool(T *)> test) {
  SmallVector<T *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *each = dyn_cast<T>(&instruction); each && test(each))
      found.push_back(each);
  return found;
}

/// The backend merges two integer casts in a row, and may give the result the wrong width.
static void separateCasts(Function &function) {
  auto isCast = [](Value *value) { return isa<TruncInst, ZExtInst, SExtInst>(value); };
  for (CastInst *second : listAll<CastInst>(function, isCast))
    if (Value *first = second->getOperand(0); isCast(first) && !first->getType()->isIntegerTy(1))
      second->setOperand(0,
                         BinaryOperator::CreateOr(first, Constant::getNullValue(first->getType()),
                                                  "", second->getIterator()));
}

/// Leaves only the kernels, with their variables in registers. The rest of LLVM's optimiser makes
/// code that the backend cannot always take, and the driver has an optimiser of its own.
static void flatten(Module &module) {
  auto isDefined = [](CallInst *call) { return !call->getCalledFunction()->isDeclaration(); };
  SmallVector<Function *> helpers;
  for (Function &function : module) {
    if (function.getCallingConv() != CallingConv::SPIR_KERNEL) {
      helpers.push_back(&function);
      continue;
    }
    for (SmallVector<CallInst *> calls; !(calls = listAll<CallInst>(function, isDefined)).empty();)
      for (InlineFunctionInfo info; CallInst *call : calls)
        InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false);
    DominatorTree dominators(function);
    PromoteMemToReg(listAll<AllocaInst>(function, isAllocaPromotable), dominators);
    separateCasts(function);
  }
  for (Function *helper : helpers)
    helper->deleteBody();
  for (Function *helper : helpers)
    if (helper->use_empty())
      helper->eraseFromParent();
}

/// `printf` takes the address of a character, but the backend would pass that of the array.
static void decayStrings(Module &module) {
  Function *print = module.getFunction("printf");
  if (!print)
    return;
  Value *zero = ConstantInt::get(Type::getInt64Ty(module.getContext()), 0);
  for (User *call : print->users())
    for (Use &argument : cast<CallInst>(call)->args())
      if (auto *string = dyn_cast<GlobalVariable>(argument))
        argument.set(GetElementPtrInst::CreateInBounds(string->getValueType(), string, {zero, zero},
                                                       "", cast<CallInst>(call)->getIterator()));
}

static std::unique_ptr<TargetMachine> createMachine(const Triple &triple) {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  std::string unused;
  return std::unique_ptr<TargetMachine>(TargetRegistry::lookupTarget(triple, unused)
                                            ->createTargetMachine(triple, "", "", {}, std::nullopt,
                                                                  std::nullopt,
                                                                  CodeGenOptLevel::None));
}

/// The backend keeps the ids of blocks in a static map, by their machine function's address, and
/// never clears it. A later function at the same address would get those ids, so none is freed.
static std::string runBackend(Module &module) {
  SmallString<0> code;
  raw_svector_ostream stream(code);
  std::unique_ptr<TargetMachine> machine = createMachine(module.getTargetTriple());
  auto passes = std::make_unique<SkippingPassManager>("Free MachineFunction");
  machine->addPassesToEmitFile(*passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes->run(module);
  BuryPointer(std::move(passes));
  return code.str().str();
}

mlir::FailureOr<std::string> compileToKernelSpirv(StringRef source, mlir::Location location) {
  LLVMContext context;
  std::string log;
  raw_string_ostream stream(log);
  std::unique_ptr<Module> module = runClang(source, context, stream);
  if (!module)
    return mlir::emitError(location, "Clang refuses the OpenCL C for this code:\n") << log;
  flatten(*module);
  decayStrings(*module);
  // The backend forbids fusing unless it finds this. Clang has fused wherever the text allows.
  if (any_of(*module, [](Function &each) { return each.getIntrinsicID() == Intrinsic::fmuladd; }))
    module->getOrInsertNamedMetadata("opencl.enable.FP_CONTRACT");
  std::string bytes = runBackend(*module);
  SpirvWords words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (failed(validateSpirv(words, SPV_ENV_UNIVERSAL_1_4, location)))
    return mlir::failure();
  return bytes;
}

} // namespace dcc
