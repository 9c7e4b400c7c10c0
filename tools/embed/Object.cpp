#include "tools/embed/Object.h"

#include "backends/cpu/Link.h"
#include "backends/cpu/Machine.h"
#include "backends/llvm/CodeGen.h"
#include "tools/cli/Installation.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dotcompute/runtime.h>

using namespace llvm;

namespace dcc::embed {
namespace {

constexpr char kRuntime[] = "libdcc-runtime.so";

class ObjectBuilder {
public:
  explicit ObjectBuilder(bool isForArm)
      : machine(createCpuMachine(cantFail(CpuTarget::get(isForArm ? "armv8-a" : "x86-64")), 2)) {
    module.setTargetTriple(machine->getTargetTriple());
    module.setDataLayout(machine->createDataLayout());
  }

  void addKernels(const Contents &contents) {
    Constant *embedded = addEmbedded(contents.bytes);
    FunctionCallee find = module.getOrInsertFunction("dc_embedded_kernel", b.getInt32Ty(),
                                                     b.getPtrTy(), b.getInt64Ty(), b.getPtrTy());
    for (auto [index, each] : enumerate(contents.exports)) {
      Function *getter =
          start(b.getInt32Ty(), {b.getPtrTy()}, Function::ExternalLinkage, each.symbol);
      // Another library's kernel of the same name does not take this one's place.
      getter->setVisibility(Function::ProtectedVisibility);
      b.CreateRet(b.CreateCall(find, {embedded, b.getInt64(index), getter->getArg(0)}));
    }
  }

  /// It runs before any of the program's own constructors, which may open a device.
  void addAnnouncement(const runtime::Module &code) {
    constexpr int kEarliestPriority = 101;
    FunctionCallee announce =
        module.getOrInsertFunction("dc_embedded_announce", b.getVoidTy(), b.getPtrTy());
    Function *constructor = start(b.getVoidTy(), {}, Function::InternalLinkage, "dc_announce");
    std::set<std::string> backends;
    for (const runtime::Image &image : code.images)
      if (backends.insert(image.backend).second)
        b.CreateCall(announce, b.CreateGlobalString(image.backend));
    b.CreateRetVoid();
    appendToGlobalCtors(module, constructor, kEarliestPriority);
  }

  std::string finish() { return generateCode(module, *machine, CodeGenFileType::ObjectFile); }

private:
  /// A `dc_embedded`.
  Constant *addEmbedded(StringRef bytes) {
    static_assert(sizeof(dc_embedded) == 4 * sizeof(uint64_t));
    auto define = [&](Constant *value, bool isConstant, StringRef name) {
      return new GlobalVariable(module, value->getType(), isConstant, Function::InternalLinkage,
                                value, name);
    };
    Constant *data = ConstantDataArray::getString(context, bytes, /*AddNull=*/false);
    return define(
        ConstantStruct::getAnon({b.getInt64(DC_API_VERSION), define(data, true, "dc_bytes"),
                                 b.getInt64(bytes.size()), Constant::getNullValue(b.getPtrTy())}),
        false, "dc_embedded");
  }

  Function *start(Type *result, ArrayRef<Type *> parameters, Function::LinkageTypes linkage,
                  StringRef name) {
    Function *function =
        Function::Create(FunctionType::get(result, parameters, false), linkage, name, module);
    function->setUWTableKind(UWTableKind::Default);
    b.SetInsertPoint(BasicBlock::Create(context, "", function));
    return function;
  }

  LLVMContext context;
  llvm::Module module{"kernels", context};
  IRBuilder<> b{context};
  std::unique_ptr<TargetMachine> machine;
};

Result<std::string> take(Expected<std::string> linked) {
  if (!linked)
    return Error{ErrorCode::System, "cannot link the library: " + toString(linked.takeError())};
  return std::move(*linked);
}

/// An installed dcc has the runtime in `lib`, and one in its build tree under `runtime`.
std::string listRuntimeFolders(bool isForArm) {
  std::filesystem::path prefix = cli::findProgramFolder().parent_path();
  std::error_code ignored;
  for (const char *folder : {"lib", "runtime/api"})
    if (!isForArm && std::filesystem::exists(prefix / folder / kRuntime, ignored))
      return "$ORIGIN:" + (prefix / folder).native();
  return "$ORIGIN";
}

} // namespace

Result<std::string> writeObject(const Contents &contents) {
  ObjectBuilder builder(contents.isForArm);
  builder.addKernels(contents);
  builder.addAnnouncement(contents.module);
  return builder.finish();
}

Result<std::string> writeLibrary(const Contents &contents) {
  // Only its name matters, so an empty library stands in for the runtime.
  std::string runtime = DCC_TRY(
      take(cpu::linkShared(ObjectBuilder(contents.isForArm).finish(), {"-soname", kRuntime})));
  return take(cpu::linkShared(DCC_TRY(writeObject(contents)),
                              {"--eh-frame-hdr", "-rpath", listRuntimeFolders(contents.isForArm)},
                              runtime));
}

} // namespace dcc::embed
