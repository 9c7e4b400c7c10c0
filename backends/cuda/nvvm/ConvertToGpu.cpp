#include "backends/common/ThreadBuilder.h"
#include "backends/cuda/Passes.h"
#include "backends/cuda/dialect/Ops.h"
#include "backends/cuda/nvvm/Hints.h"
#include "backends/cuda/nvvm/Signature.h"
#include "backends/cuda/nvvm/Spaces.h"
#include "backends/cuda/nvvm/Versions.h"
#include "dialects/dotcompute/Format.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "passes/analysis/KernelFacts.h"
#include "runtime/abi/cuda_abi.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::cuda {
#define GEN_PASS_DEF_CONVERTTOGPUPASS
#include "backends/cuda/Passes.h.inc"

namespace {

using abi::CudaLaunch;
using Values = SmallVector<Value, 3>;

constexpr uint64_t kDynamicSharedAlignment = 16;

/// The arrays of a `gpu.module`.
class Globals {
public:
  explicit Globals(gpu::GPUModuleOp module) : module(module) {}

  /// With no size, it is the start of dynamic shared memory.
  LLVM::GlobalOp add(Space space, std::optional<uint64_t> size, uint64_t alignment,
                     Attribute contents = {}) {
    auto b = ImplicitLocOpBuilder::atBlockBegin(module.getLoc(), module.getBody());
    // No kernel's symbol starts like this.
    std::string name = (space == kShared ? "$shared" : "$table") + std::to_string(count++);
    return LLVM::GlobalOp::create(
        b, LLVM::LLVMArrayType::get(b.getI8Type(), size.value_or(0)), space != kShared,
        size ? LLVM::Linkage::Internal : LLVM::Linkage::External, name, contents, alignment, space);
  }

  /// Equal tables have one address.
  LLVM::GlobalOp getTable(TableOp table) {
    LLVM::GlobalOp &global = tables[{table.getBytesAttr(), table.getAlignment()}];
    if (global)
      return global;
    // PTX has no empty arrays.
    std::string bytes(table.getBytes().begin(), table.getBytes().end());
    bytes.resize(std::max<size_t>(bytes.size(), 1));
    return global = add(kGlobal, bytes.size(), table.getAlignment(),
                        StringAttr::get(table.getContext(), bytes));
  }

private:
  gpu::GPUModuleOp module;
  int count = 0;
  DenseMap<std::pair<Attribute, uint64_t>, LLVM::GlobalOp> tables;
};

/// Moves a kernel's body into a `gpu.func`. Roots and indices are computed once, at its top.
class KernelLowering {
public:
  KernelLowering(KernelOp kernel, const Signature &signature, gpu::GPUFuncOp function,
                 Globals &globals)
      : kernel(kernel), facts(KernelFacts::of(kernel)), signature(signature), function(function),
        globals(globals), top(kernel.getLoc(), kernel.getContext()) {}

  /// Returns the bytes of dynamic shared memory that static arrays take.
  int64_t run() {
    top.setInsertionPointToStart(&function.front());
    top.setInsertionPoint(gpu::ReturnOp::create(top));
    bool takesExtents = signature.positions.size() < kernel.getNumArguments();
    Value runs = mayRunUngrouped(kernel) && !takesExtents ? isAskedFor() : top.boolean(true);
    auto guard = scf::IfOp::create(top, runs);
    top.setInsertionPoint(guard);
    Block &body = *guard.thenBlock();
    kernel.front().getTerminator()->erase();
    body.getOperations().splice(body.begin(), kernel.front().getOperations());

    placeSharedArrays(body);
    for (BlockArgument parameter : kernel.getArguments())
      if (parameter.getType().isIntOrFloat())
        parameter.replaceAllUsesWith(getScalar(parameter));
    body.walk([&](Operation *op) {
      if (std::optional<Values> values = lower(op))
        replace(op, *values);
    });
    return reservedBytes;
  }

private:
  Value getArgument(Value parameter, unsigned part = 0) {
    return function.getArgument(signature.positions[cast<BlockArgument>(parameter).getArgNumber()] +
                                part);
  }

  Value getScalar(BlockArgument parameter) {
    if (size_t own = signature.positions.size(); parameter.getArgNumber() >= own)
      return loadInteger(offsetof(CudaLaunch, threads),
                         static_cast<Axis>(parameter.getArgNumber() - own));
    Value value = getArgument(parameter);
    return value.getType() == parameter.getType() ? value
                                                  : top.compare(arith::CmpIPredicate::ne, value, 0);
  }

  Value advance(Value pointer, uint64_t bytes) {
    return LLVM::GEPOp::create(top, pointer.getType(), top.getI8Type(), pointer,
                               top.constant(top.getI64Type(), static_cast<int64_t>(bytes)));
  }

  Value loadField(Type type, size_t offset) {
    return LLVM::LoadOp::create(top, type, advance(function.getArguments().back(), offset));
  }
  Value loadInteger(size_t offset, Axis axis = Axis::X) {
    return loadField(top.getI32Type(), offset + static_cast<size_t>(axis) * sizeof(int32_t));
  }
  Value loadAddress(size_t offset) {
    return loadField(top.getType<LLVM::LLVMPointerType>(kGlobal), offset);
  }

  Value toInteger(Value index) { return arith::IndexCastOp::create(top, top.getI32Type(), index); }

  template <class GpuOp>
  Value getIndex(Axis axis) {
    return toInteger(GpuOp::create(top, static_cast<gpu::Dimension>(axis)));
  }

  Value getBlockId(Axis axis) {
    Value index = getIndex<gpu::BlockIdOp>(axis);
    return axis == Axis::X ? index
                           : top.add(index, loadInteger(offsetof(CudaLaunch, firstBlock), axis));
  }

  Value getThreadId(Axis axis) {
    constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw | arith::IntegerOverflowFlags::nuw;
    Value block = getBlockId(axis);
    Value first = arith::MulIOp::create(top, block, getIndex<gpu::BlockDimOp>(axis), kNoWrap);
    return arith::AddIOp::create(top, first, getIndex<gpu::ThreadIdOp>(axis), kNoWrap);
  }

  /// The driver's blocks may reach past the threads that were asked for.
  Value isAskedFor() {
    Value inside = top.boolean(true);
    for (Axis axis : kAxes)
      if (axis == Axis::X || facts.readsAxis[static_cast<size_t>(axis)]) {
        Value limit = loadInteger(offsetof(CudaLaunch, threads), axis);
        inside =
            top.bitAnd(top.compare(arith::CmpIPredicate::slt, getThreadId(axis), limit), inside);
      }
    return inside;
  }

  void placeSharedArrays(Block &body) {
    SmallVector<SharedOp> arrays;
    uint64_t alignment = kDynamicSharedAlignment;
    uint64_t mostBytes = 0;
    body.walk([&](SharedOp array) {
      arrays.push_back(array);
      alignment = std::max(alignment, array.getAlignment());
      mostBytes = llvm::alignTo(mostBytes, getAlignment(array)) +
                  llvm::alignTo(array.getSize(), getAlignment(array));
    });
    bool isStatic = mostBytes <= abi::kCudaUsualSharedBytes;
    if (!isStatic || facts.usesDynamicShared)
      dynamicShared = LLVM::AddressOfOp::create(top, globals.add(kShared, std::nullopt, alignment));
    for (SharedOp array : arrays) {
      Value address;
      if (isStatic) {
        address = LLVM::AddressOfOp::create(
            top, globals.add(kShared, std::max<uint64_t>(array.getSize(), 1), getAlignment(array)));
      } else {
        reservedBytes = llvm::alignTo(reservedBytes, getAlignment(array));
        address = advance(dynamicShared, reservedBytes);
        reservedBytes = llvm::alignTo(reservedBytes + array.getSize(), kDynamicSharedAlignment);
      }
      replace(array, address);
    }
  }

  /// Enough for ptxas to merge neighbouring accesses.
  static uint64_t getAlignment(SharedOp array) {
    return std::max(array.getAlignment(),
                    std::min(llvm::bit_floor(array.getSize()), kDynamicSharedAlignment));
  }

  std::optional<Values> lower(Operation *op) {
    return TypeSwitch<Operation *, std::optional<Values>>(op)
        .Case([&](ThreadIdOp id) { return Values{getThreadId(id.getAxis())}; })
        .Case([&](ThreadIdxOp id) { return Values{getIndex<gpu::ThreadIdOp>(id.getAxis())}; })
        .Case([&](BlockIdOp id) { return Values{getBlockId(id.getAxis())}; })
        .Case([&](BlockDimOp dim) { return Values{getIndex<gpu::BlockDimOp>(dim.getAxis())}; })
        .Case([&](GridDimOp dim) {
          return Values{loadInteger(offsetof(CudaLaunch, grid), dim.getAxis())};
        })
        .Case(
            [&](LaneIdOp) { return Values{toInteger(gpu::LaneIdOp::create(top, IntegerAttr()))}; })
        .Case([&](DataOp data) { return Values{getArgument(data.getSpan())}; })
        .Case([&](SizeOp size) { return Values{getArgument(size.getSpan(), 1)}; })
        .Case([&](AddressOp address) { return Values{getArgument(address.getParameter())}; })
        .Case([&](TableOp table) {
          return Values{LLVM::AddressOfOp::create(top, globals.getTable(table))};
        })
        .Case([&](LocalOp local) {
          return Values{
              LLVM::AllocaOp::create(top, top.getType<LLVM::LLVMPointerType>(),
                                     LLVM::LLVMArrayType::get(top.getI8Type(), local.getSize()),
                                     top.i32(1), local.getAlignment())};
        })
        .Case([&](DynamicSharedOp) {
          return Values{advance(dynamicShared, reservedBytes),
                        loadInteger(offsetof(CudaLaunch, dynamicSharedBytes))};
        })
        .Case([&](GridBarrierOp) { return Values{loadAddress(offsetof(CudaLaunch, gridBarrier))}; })
        .Case([&](SystemBarrierOp) {
          return Values{loadAddress(offsetof(CudaLaunch, system.words)),
                        loadInteger(offsetof(CudaLaunch, system.members)),
                        loadInteger(offsetof(CudaLaunch, system.self))};
        })
        .Case<TrapOp, PrintOp, SyncBlockOp>([&](auto effect) { return lowerEffect(effect); })
        .Default(std::nullopt);
  }

  static std::optional<Values> lowerEffect(TrapOp trap) {
    ThreadBuilder b(trap);
    // The driver's message names the line, which must not be hidden behind a call.
    if (auto line = trap.getLoc()->findInstanceOf<FileLineColLoc>())
      b.setLoc(line);
    StringRef message = trap.getMessage();
    message.consume_front("assertion failed: ");
    cf::AssertOp::create(b, b.boolean(false), message);
    return Values();
  }

  static std::optional<Values> lowerEffect(PrintOp print) {
    ThreadBuilder b(print);
    SmallVector<Value> arguments(print.getArguments());
    for (Value &argument : arguments)
      if (isa<PointerType>(argument.getType()))
        argument = DistanceOp::create(b, argument, NullOp::create(b));
    gpu::PrintfOp::create(b, print.getFormatAttr(), arguments);
    return Values();
  }

  /// The gpu dialect has only the usual barrier.
  static std::optional<Values> lowerEffect(SyncBlockOp barrier) {
    if (barrier.getId() != 0 || !barrier.getAligned())
      return std::nullopt;
    ThreadBuilder b(barrier);
    gpu::BarrierOp::create(b);
    return Values();
  }

  void replace(Operation *op, ArrayRef<Value> values) {
    for (auto [result, value] : llvm::zip_equal(op->getResults(), values))
      result.replaceAllUsesWith(isa<PointerType>(result.getType()) ? toPointer(value) : value);
    op->erase();
  }

  Value toPointer(Value address) {
    Value generic =
        top.createOrFold<LLVM::AddrSpaceCastOp>(top.getType<LLVM::LLVMPointerType>(), address);
    return UnrealizedConversionCastOp::create(top, top.getType<PointerType>(), generic)
        .getResult(0);
  }

  KernelOp kernel;
  KernelFacts facts;
  const Signature &signature;
  gpu::GPUFuncOp function;
  Globals &globals;
  ThreadBuilder top;
  Value dynamicShared;
  uint64_t reservedBytes = 0;
};

LogicalResult checkFormats(KernelOp kernel) {
  bool allKnown = true;
  kernel.walk([&](PrintOp print) {
    for (const Conversion &conversion : llvm::cantFail(parseFormat(print.getFormat())))
      if (conversion.kind == 'F' || conversion.text.contains(".*")) {
        emitError(print.getLoc()) << "cuda cannot print '" << conversion.text << "'";
        allKnown = false;
      }
  });
  return success(allKnown);
}

struct ConvertToGpuPass final : impl::ConvertToGpuPassBase<ConvertToGpuPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp outer = getOperation();
    auto kernels = llvm::to_vector(outer.getOps<KernelOp>());
    auto b = ImplicitLocOpBuilder::atBlockEnd(outer.getLoc(), outer.getBody());
    auto module = gpu::GPUModuleOp::create(b, "dcc.kernels");
    b.setInsertionPointToEnd(module.getBody());
    Globals globals(module);
    NamedAttrList entries;
    for (KernelOp kernel : kernels) {
      FailureOr<Signature> signature = Signature::of(kernel);
      if (failed(signature) || failed(checkFormats(kernel)))
        return signalPassFailure();
      entries.set(kernel.getSymNameAttr(), convert(b, kernel, *signature, globals));
      kernel.erase();
    }
    outer->setAttr(gpu::GPUDialect::getContainerModuleAttrName(), b.getUnitAttr());
    outer->setAttr(kEntriesAttr, entries.getDictionary(&getContext()));
  }

  /// Returns the kernel's row of `kEntriesAttr`.
  DictionaryAttr convert(OpBuilder &b, KernelOp kernel, const Signature &signature,
                         Globals &globals) {
    auto function = gpu::GPUFuncOp::create(b, kernel.getLoc(), getSymbol(kernel.getName()),
                                           b.getFunctionType(signature.types, {}));
    function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
    function.setAllArgAttrs(signature.attributes);
    NamedAttrList entry;
    entry.set("symbol", function.getNameAttr());
    applyHints(kernel, maxRegisters, function, entry);
    applyVersion(kernel, signature, function, entry);
    if (signature.aggregatesByAddress)
      entry.set(abi::kCudaAggregatesByAddress, b.getI32IntegerAttr(1));
    if (int64_t reserved = KernelLowering(kernel, signature, function, globals).run())
      entry.set(abi::kCudaReservedSharedBytes, b.getI64IntegerAttr(reserved));
    return entry.getDictionary(&getContext());
  }
};

} // namespace
} // namespace dcc::cuda
