#include "backends/cpu/Passes.h"
#include "backends/cpu/Target.h"
#include "backends/cpu/dialect/Ops.h"
#include "backends/llvm/Unrolling.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "runtime/abi/cpu_abi.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_LOWERLAUNCHPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// The parameters of `abi::CpuEntry`.
enum EntryParameter : uint8_t { kLaunch, kScratch, kBegin, kEntryParameters = kBegin + 4 };

Value advance(ImplicitLocOpBuilder &b, Value pointer, uint64_t bytes) {
  Value offset = LLVM::ConstantOp::create(b, b.getI64Type(), static_cast<int64_t>(bytes));
  return LLVM::GEPOp::create(b, pointer.getType(), b.getI8Type(), pointer, offset);
}

Value loadField(ImplicitLocOpBuilder &b, Type type, Value pointer, uint64_t offset) {
  return LLVM::LoadOp::create(b, type, advance(b, pointer, offset));
}

/// The symbols that kernels share.
class Globals {
public:
  explicit Globals(ModuleOp module) : symbols(module), b(module.getLoc(), module.getContext()) {}

  template <class Op>
  Op add(Op op) {
    symbols.insert(op);
    return op;
  }

  LLVM::LLVMFuncOp addFunction(Location loc, const Twine &name, ArrayRef<Type> parameters) {
    auto type = LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), parameters);
    auto function =
        add(LLVM::LLVMFuncOp::create(b, loc, name.str(), type, LLVM::Linkage::Internal));
    function.setNoUnwind(true);
    OpBuilder inside(b.getContext());
    function.addEntryBlock(inside);
    return function;
  }

  LLVM::GlobalOp getConstant(StringRef bytes, uint64_t alignment) {
    StringAttr contents = b.getStringAttr(bytes);
    LLVM::GlobalOp &global = constants[{contents, alignment}];
    if (!global)
      global =
          add(LLVM::GlobalOp::create(b, LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()), true,
                                     LLVM::Linkage::Private, "dcc.table", contents, alignment));
    return global;
  }

  /// A function of the launch and a message, which tells LLVM that the path to it is cold.
  LLVM::LLVMFuncOp getFault() {
    if (fault)
      return fault;
    Type pointer = b.getType<LLVM::LLVMPointerType>();
    fault = addFunction(b.getLoc(), "dcc.fault", {pointer, pointer});
    fault.setPassthroughAttr(b.getStrArrayAttr({"cold", "noreturn"}));
    fault.setNoInline(true);
    auto inside = ImplicitLocOpBuilder::atBlockEnd(b.getLoc(), &fault.front());
    Value launch = fault.getArgument(0);
    Value handler = loadField(inside, pointer, launch, offsetof(abi::CpuLaunch, fault));
    LLVM::CallOp::create(inside, fault.getFunctionType(),
                         ValueRange{handler, launch, fault.getArgument(1)});
    LLVM::UnreachableOp::create(inside);
    return fault;
  }

  /// A function or variable of the C library.
  template <class Op, class... Arguments>
  Op declare(StringRef name, Arguments... arguments) {
    auto known = symbols.lookup<Op>(name);
    return known ? known : add(Op::create(b, arguments...));
  }

private:
  SymbolTable symbols;
  ImplicitLocOpBuilder b;
  DenseMap<std::pair<StringAttr, uint64_t>, LLVM::GlobalOp> constants;
  LLVM::LLVMFuncOp fault;
};

/// Builds an entry function, which finds the kernel's memory, and a body that it calls. The body
/// takes each separate piece of memory as a `noalias` parameter, which LLVM remembers on inlining.
class KernelLowering {
public:
  KernelLowering(KernelOp kernel, Globals &globals)
      : kernel(kernel), globals(globals), entry(kernel.getLoc(), kernel.getContext()), body(entry),
        pointer(entry.getType<LLVM::LLVMPointerType>()), i32(entry.getI32Type()) {}

  void run() {
    SmallVector<Type> parameters{pointer, pointer, i32, i32, i32, i32};
    entryFunction =
        globals.addFunction(kernel.getLoc(), "dcc.entry." + kernel.getName(), parameters);
    bodyFunction = globals.addFunction(kernel.getLoc(), "dcc.body." + kernel.getName(), parameters);
    bodyFunction.setAlwaysInline(true);
    passOnUnrolling(kernel, entryFunction);
    if (kernel.hasOneThread()) {
      SmallVector<Attribute> attributes = {entry.getStringAttr(kOneThreadAttribute)};
      if (ArrayAttr others = entryFunction.getPassthroughAttr())
        llvm::append_range(attributes, others);
      entryFunction.setPassthroughAttr(entry.getArrayAttr(attributes));
    }
    entry.setInsertionPointToEnd(&entryFunction.front());
    llvm::append_range(arguments, entryFunction.getArguments());

    Block &block = bodyFunction.front();
    block.getOperations().splice(block.end(), kernel.front().getOperations());
    body.setInsertionPointToStart(&block);
    Operation *start = LLVM::ZeroOp::create(body, pointer);
    body.setInsertionPoint(start);
    lowerScalarParameters();
    block.walk([&](Operation *op) { lower(op); });
    start->erase();

    finishFunctions();
    addDescriptor();
    kernel.erase();
  }

private:
  Value getLaunch() { return bodyFunction.getArgument(kLaunch); }

  Value getArgumentAddress(ImplicitLocOpBuilder &b, Value launch, Value parameter) {
    Value list = loadField(b, pointer, launch, offsetof(abi::CpuLaunch, arguments));
    return loadField(b, pointer, list,
                     cast<BlockArgument>(parameter).getArgNumber() * sizeof(void *));
  }

  void lowerScalarParameters() {
    for (BlockArgument parameter : kernel.getArguments()) {
      Type type = parameter.getType();
      if (!type.isIntOrFloat())
        continue;
      Value value = loadField(body, type.isInteger(1) ? body.getI8Type() : type,
                              getArgumentAddress(body, getLaunch(), parameter), 0);
      if (type.isInteger(1))
        value = LLVM::ICmpOp::create(body, LLVM::ICmpPredicate::ne, value,
                                     LLVM::ConstantOp::create(body, value.getType(), 0));
      parameter.replaceAllUsesWith(value);
    }
  }

  /// Passes an address from the entry to the body.
  Value pass(Value address) {
    arguments.push_back(address);
    return bodyFunction.front().addArgument(pointer, kernel.getLoc());
  }

  Value passOnce(Value key, function_ref<Value()> getAddress) {
    Value &passed = passedOnce[key];
    return passed ? passed : passed = pass(getAddress());
  }

  Value allocate(SharedOp shared) {
    constexpr uint64_t kCacheLine = 64;
    // LLVM's alias metadata grows as the square of the number of such parameters.
    constexpr size_t kMaxSeparate = 48;
    uint64_t offset = llvm::alignTo(scratchBytes, std::max(shared.getAlignment(), kCacheLine));
    // The gap keeps arrays whose sizes are powers of two out of each other's cache sets.
    scratchBytes = offset + shared.getSize() + kCacheLine;
    if (arguments.size() >= kMaxSeparate)
      return advance(body, bodyFunction.getArgument(kScratch), offset);
    return pass(advance(entry, entryFunction.getArgument(kScratch), offset));
  }

  Value loadSpanField(Type type, Value span, uint64_t offset) {
    return loadField(body, type, getArgumentAddress(body, getLaunch(), span), offset);
  }

  Value loadAxis(uint64_t offset, Axis axis) {
    return loadField(body, i32, getLaunch(),
                     offset + static_cast<uint64_t>(axis) * sizeof(int32_t));
  }

  void lower(Operation *op) {
    if (auto store = dyn_cast<LLVM::StoreOp>(op))
      streams |= store.getNontemporal();
    using Values = SmallVector<Value, 4>;
    using abi::CpuLaunch;
    Value entryLaunch = entryFunction.getArgument(kLaunch);
    std::optional<Values> values =
        TypeSwitch<Operation *, std::optional<Values>>(op)
            .Case([&](WorkOp) { return Values(bodyFunction.getArguments().slice(kBegin, 4)); })
            .Case([&](BlockDimOp dim) {
              return Values{loadAxis(offsetof(CpuLaunch, block), dim.getAxis())};
            })
            .Case([&](GridDimOp dim) {
              return Values{loadAxis(offsetof(CpuLaunch, grid), dim.getAxis())};
            })
            .Case([&](DataOp data) {
              return Values{loadSpanField(pointer, data.getSpan(), offsetof(abi::Span, data))};
            })
            .Case([&](SizeOp size) {
              return Values{loadSpanField(i32, size.getSpan(), offsetof(abi::Span, size))};
            })
            .Case([&](AddressOp address) {
              Value parameter = address.getParameter();
              return Values{passOnce(
                  parameter, [&] { return getArgumentAddress(entry, entryLaunch, parameter); })};
            })
            .Case([&](DynamicSharedOp) {
              Value address = passOnce(entryLaunch, [&] {
                return loadField(entry, pointer, entryLaunch, offsetof(CpuLaunch, dynamicShared));
              });
              return Values{address, loadField(body, i32, getLaunch(),
                                               offsetof(CpuLaunch, dynamicSharedBytes))};
            })
            .Case([&](SharedOp shared) { return Values{allocate(shared)}; })
            .Case([&](TableOp table) { return Values{lowerTable(table)}; })
            .Case([&](TrapOp trap) { return lowerTrap(trap), Values(); })
            .Case([&](PrintOp print) { return lowerPrint(print), Values(); })
            .Case([&](ThreadStatesOp) {
              return Values{loadField(body, pointer, getLaunch(), offsetof(CpuLaunch, threads))};
            })
            .Case([&](ReturnOp) {
              OpBuilder here(op);
              // Streaming stores are not ordered by the release that ends a worker's share.
              if (streams)
                LLVM::CallIntrinsicOp::create(here, op->getLoc(),
                                              here.getStringAttr("llvm.x86.sse.sfence"), {});
              LLVM::ReturnOp::create(here, op->getLoc(), ValueRange());
              return Values();
            })
            .Default(std::nullopt);
    if (values)
      replace(op, *values);
  }

  void replace(Operation *op, MutableArrayRef<Value> values) {
    for (auto [result, value] : llvm::zip_equal(op->getResults(), values))
      if (value.getType() != result.getType())
        value = UnrealizedConversionCastOp::create(body, result.getType(), value).getResult(0);
    op->replaceAllUsesWith(values);
    op->erase();
  }

  Value lowerTable(TableOp table) {
    ArrayRef<char> bytes = table.getBytesAttr().getRawData();
    return LLVM::AddressOfOp::create(
        body, globals.getConstant({bytes.data(), bytes.size()}, table.getAlignment()));
  }

  void lowerTrap(TrapOp trap) {
    std::string message = trap.getMessage().str();
    if (auto line = trap.getLoc()->findInstanceOf<FileLineColLoc>())
      message += llvm::formatv(" at {0}:{1}:{2}", line.getFilename().getValue(), line.getLine(),
                               line.getColumn());
    ImplicitLocOpBuilder here(trap.getLoc(), trap);
    Value text = LLVM::AddressOfOp::create(here, globals.getConstant(message + '\0', 1));
    LLVM::CallOp::create(here, globals.getFault(), ValueRange{getLaunch(), text});
  }

  /// Flushes too, since what a kernel prints is most wanted just before it crashes.
  void lowerPrint(PrintOp print) {
    ImplicitLocOpBuilder here(print.getLoc(), print);
    auto call = [&](StringRef name, bool isVariadic, ValueRange operands) {
      auto type = LLVM::LLVMFunctionType::get(i32, pointer, isVariadic);
      LLVM::CallOp::create(here, globals.declare<LLVM::LLVMFuncOp>(name, name, type), operands);
    };
    SmallVector<Value> operands{
        LLVM::AddressOfOp::create(here, globals.getConstant(print.getFormat().str() + '\0', 1))};
    for (Value value : print.getArguments())
      operands.push_back(isa<PointerType>(value.getType())
                             ? UnrealizedConversionCastOp::create(here, pointer, value).getResult(0)
                             : value);
    call("printf", true, operands);
    auto stream = globals.declare<LLVM::GlobalOp>("stdout", pointer, false, LLVM::Linkage::External,
                                                  "stdout", Attribute());
    call("fflush", false, loadField(here, pointer, LLVM::AddressOfOp::create(here, stream), 0));
  }

  void finishFunctions() {
    bodyFunction.setFunctionType(LLVM::LLVMFunctionType::get(
        body.getType<LLVM::LLVMVoidType>(), llvm::to_vector(ValueRange(arguments).getTypes())));
    for (size_t index : llvm::seq<size_t>(kEntryParameters, arguments.size()))
      bodyFunction.setArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName(), body.getUnitAttr());
    LLVM::CallOp::create(entry, bodyFunction, arguments);
    LLVM::ReturnOp::create(entry, ValueRange());
  }

  /// Defines the kernel's `abi::CpuKernel`.
  void addDescriptor() {
    ImplicitLocOpBuilder b(kernel.getLoc(), kernel.getContext());
    auto type =
        LLVM::LLVMStructType::getLiteral(b.getContext(), {i32, i32, b.getI64Type(), pointer});
    LLVM::GlobalOp global = globals.add(
        LLVM::GlobalOp::create(b, type, true, LLVM::Linkage::External,
                               (abi::kCpuKernelPrefix + kernel.getName()).str(), Attribute()));
    b.createBlock(&global.getInitializerRegion());
    bool inRounds = kernel->hasAttr(kRoundsAttr);
    abi::CpuItem item = inRounds                          ? abi::CpuItem::Round
                        : kernel->hasAttr(kBlockwiseAttr) ? abi::CpuItem::Block
                                                          : abi::CpuItem::Thread;
    Value fields[] = {
        LLVM::ConstantOp::create(b, i32, inRounds ? abi::kCpuVersion : abi::kOldestCpuVersion),
        LLVM::ConstantOp::create(b, i32, static_cast<int64_t>(item)),
        LLVM::ConstantOp::create(b, b.getI64Type(), static_cast<int64_t>(scratchBytes)),
        LLVM::AddressOfOp::create(b, entryFunction)};
    Value descriptor = LLVM::PoisonOp::create(b, type);
    for (auto [index, field] : llvm::enumerate(fields))
      descriptor = LLVM::InsertValueOp::create(b, descriptor, field, static_cast<int64_t>(index));
    LLVM::ReturnOp::create(b, descriptor);
  }

  KernelOp kernel;
  Globals &globals;
  ImplicitLocOpBuilder entry;
  /// Builds at the top of the body.
  ImplicitLocOpBuilder body;
  Type pointer;
  Type i32;
  LLVM::LLVMFuncOp entryFunction;
  LLVM::LLVMFuncOp bodyFunction;
  /// What the entry passes to the body.
  SmallVector<Value> arguments;
  DenseMap<Value, Value> passedOnce;
  uint64_t scratchBytes = 0;
  bool streams = false;
};

struct LowerLaunchPass final : impl::LowerLaunchPassBase<LowerLaunchPass> {
  void runOnOperation() override {
    auto kernels = llvm::to_vector(getOperation().getOps<KernelOp>());
    Globals globals(getOperation());
    for (KernelOp kernel : kernels)
      KernelLowering(kernel, globals).run();
  }
};

} // namespace
} // namespace dcc::cpu
