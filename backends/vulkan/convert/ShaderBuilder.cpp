#include "backends/vulkan/convert/ShaderBuilder.h"
#include "backends/vulkan/Number.h"
#include "backends/vulkan/memory/MemoryAccess.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using mlir::spirv::BuiltIn;
using mlir::spirv::MemorySemantics;
using mlir::spirv::StorageClass;

namespace dcc::vulkan {
namespace {

using Kind = abi::VulkanField::Kind;

constexpr MemorySemantics kOrdersAllMemory = MemorySemantics::AcquireRelease |
                                             MemorySemantics::UniformMemory |
                                             MemorySemantics::WorkgroupMemory;

spirv::Scope convertScope(Scope scope) {
  return scope <= Scope::Block ? spirv::Scope::Workgroup : spirv::Scope::Device;
}

Type arrayOf(Type cell, int64_t bytes) {
  return spirv::ArrayType::get(cell, std::max<int64_t>(llvm::divideCeil(bytes, sizeOf(cell)), 1));
}

class ShaderBuilder {
public:
  ShaderBuilder(KernelOp kernel, Interface &interface, const TargetTraits &target)
      : kernel(kernel), interface(interface), layout(interface.layout), target(target),
        b(kernel.getLoc(), kernel),
        shader(spirv::ModuleOp::create(b, spirv::AddressingModel::Logical,
                                       spirv::MemoryModel::GLSL450)),
        symbols(shader), detached(kernel.getLoc(), kernel.getContext()) {}

  spirv::ModuleOp build() {
    entry = spirv::FuncOp::create(detached, kernel.getName(), b.getFunctionType({}, {}));
    symbols.insert(entry);
    firstFunction = entry;
    copyCallees();
    declareConstants();
    declareArguments();
    moveBody();

    SmallVector<Operation *> ops;
    shader.walk([&](Operation *op) {
      if (isa<DCDialect>(op->getDialect()))
        ops.push_back(op);
    });
    for (Operation *op : ops) {
      b.setLoc(op->getLoc());
      b.setInsertionPoint(op);
      if (Value result = convert(op))
        op->getResults().back().replaceAllUsesWith(result);
    }
    for (Operation *op : llvm::reverse(ops))
      if (op->use_empty())
        op->erase();

    b.setInsertionPointToEnd(shader.getBody());
    SmallVector<Attribute> inputs;
    for (spirv::GlobalVariableOp input : llvm::make_second_range(builtIns))
      inputs.push_back(SymbolRefAttr::get(input));
    spirv::EntryPointOp::create(b, spirv::ExecutionModel::GLCompute, entry, inputs);
    spirv::ExecutionModeOp::create(b, entry, spirv::ExecutionMode::LocalSize,
                                   llvm::to_vector_of<int32_t>(layout.block));
    return shader;
  }

private:
  /// Where a root's cells are.
  struct Variable {
    /// A global, or else `local`.
    spirv::GlobalVariableOp global;
    Value local;
    /// Of a buffer: the specialisation constant that says where its span starts, if any.
    spirv::SpecConstantOp firstCell;
  };

  //===--- Declarations ---===//

  /// A name that is taken gets a suffix.
  template <class Op>
  Op declare(Op op) {
    symbols.insert(op, Block::iterator(firstFunction));
    return op;
  }

  spirv::SpecConstantOp declareConstant(const Twine &name, uint32_t id, int64_t initial) {
    auto constant =
        spirv::SpecConstantOp::create(detached, name.str(), b.getI32IntegerAttr(initial));
    constant->setAttr("spec_id", b.getI32IntegerAttr(id));
    return declare(constant);
  }

  spirv::GlobalVariableOp declareVariable(StringRef name, Type type, StorageClass storage) {
    return declare(
        spirv::GlobalVariableOp::create(detached, spirv::PointerType::get(type, storage), name));
  }

  spirv::GlobalVariableOp declareBuffer(StringRef name, Type block, int64_t binding) {
    spirv::GlobalVariableOp buffer = declareVariable(name, block, StorageClass::StorageBuffer);
    buffer.setDescriptorSet(0);
    buffer.setBinding(binding);
    return buffer;
  }

  static Type blockOf(Type cell) {
    return spirv::StructType::get({spirv::RuntimeArrayType::get(cell, sizeOf(cell))}, {0});
  }

  void declareConstants() {
    if (!target.specializes)
      return;
    for (int axis = 0; axis < 3; ++axis)
      blockDims[axis] = declareConstant("block_dim_" + stringifyAxis(static_cast<Axis>(axis)),
                                        abi::kBlockConstant + axis, layout.block[axis]);
    if (int64_t size = layout.sharedCellBytes)
      declareConstant(
          "shared_cells", abi::kSharedCellsConstant,
          std::max<int64_t>(llvm::divideCeil(interface.getDynamicSharedBytes(), size), 1));
  }

  void declareArguments() {
    if (std::optional<int64_t> binding = layout.statusBinding())
      status = declareBuffer("dc_status", blockOf(b.getI32Type()), *binding);
    if (layout.fields.empty())
      return;
    SmallVector<Type> types;
    SmallVector<uint32_t> offsets;
    for (const abi::VulkanField &field : layout.fields) {
      Type type = field.kind == Kind::Value ? kernel.getArgumentTypes()[field.index] : Type();
      types.push_back(type && !type.isInteger(1) ? type : b.getI32Type());
      offsets.push_back(field.offset);
    }
    Type block = spirv::StructType::get(types, offsets);
    if (std::optional<int64_t> binding = layout.argumentBinding()) {
      arguments = declareBuffer("args", block, *binding);
      arguments->setAttr("non_writable", b.getUnitAttr());
    } else {
      arguments = declareVariable("args", block, StorageClass::PushConstant);
    }
    interface.argumentsSymbol = arguments.getSymName();
  }

  void copyCallees() {
    kernel.walk([&](func::CallOp call) {
      if (symbols.lookup(call.getCallee()))
        return;
      auto callee =
          SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(kernel, call.getCalleeAttr());
      auto copy =
          declare(spirv::FuncOp::create(detached, callee.getName(), callee.getFunctionType()));
      IRMapping mapping;
      callee.getBody().cloneInto(&copy.getBody(), mapping);
      firstFunction = copy;
    });
  }

  /// The body runs only in the threads that the launch asks for.
  void moveBody() {
    b.setInsertionPointToStart(entry.addEntryBlock());
    b.setInsertionPoint(spirv::ReturnOp::create(b));
    for (BlockArgument parameter : kernel.getArguments())
      if (parameter.getType().isIntOrFloat() && !parameter.use_empty()) {
        Number value = field(Kind::Value, parameter.getArgNumber());
        parameter.replaceAllUsesWith(
            (parameter.getType().isInteger(1) ? (value & 0xff) != 0 : value).value());
      }
    std::optional<Number> wanted;
    for (const abi::VulkanField &limit : layout.fields)
      if (limit.kind == Kind::Threads) {
        Number within = threadId(limit.index) < field(Kind::Threads, limit.index);
        wanted = wanted ? *wanted & within : within;
      }
    if (wanted)
      b.setInsertionPoint(scf::IfOp::create(b, wanted->value()).thenYield());
    Block &body = kernel.front();
    b.getBlock()->getOperations().splice(b.getInsertionPoint(), body.getOperations(), body.begin(),
                                         std::prev(body.end()));
  }

  //===--- Ops ---===//

  /// The value of the op's last result; null if that is a pointer, or there is none.
  Value convert(Operation *op) {
    if (std::optional<MemoryAccess> access = MemoryAccess::of(op))
      return convertAccess(*access);
    auto axisOf = [](auto index) { return static_cast<int>(index.getAxis()); };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](ThreadIdOp index) { return threadId(axisOf(index)).value(); })
        .Case([&](ThreadIdxOp index) {
          return builtIn(BuiltIn::LocalInvocationId, axisOf(index)).value();
        })
        .Case([&](BlockIdOp index) {
          return (builtIn(BuiltIn::WorkgroupId, axisOf(index)) + firstBlock(axisOf(index))).value();
        })
        .Case([&](BlockDimOp index) { return blockDim(axisOf(index)).value(); })
        .Case([&](GridDimOp index) { return field(Kind::Grid, axisOf(index)).value(); })
        .Case([&](SizeOp size) { return field(Kind::Size, parameterOf(size)).value(); })
        .Case([&](DynamicSharedOp) { return field(Kind::SharedBytes, 0).value(); })
        .Case([&](DistanceOp distance) { return convertDistance(distance); })
        .Case([&](TrapOp trap) {
          recordFault(trap);
          return Value();
        })
        .Case([&](BarrierOp) {
          spirv::ControlBarrierOp::create(b, spirv::Scope::Workgroup, spirv::Scope::Workgroup,
                                          kOrdersAllMemory);
          return Value();
        })
        .Case([&](FenceOp fence) {
          spirv::MemoryBarrierOp::create(b, convertScope(fence.getScope()), kOrdersAllMemory);
          return Value();
        })
        .Default(Value());
  }

  /// Its truncations fold away, and the extension with them.
  Value convertDistance(DistanceOp distance) {
    auto place = [&](Value root) { return field(Kind::Place, parameterOf(root.getDefiningOp())); };
    Number bytes = place(distance.getLhs()) - place(distance.getRhs());
    return bytes.to<arith::ExtSIOp>(b.getI64Type()).value();
  }

  /// The first fault stays.
  void recordFault(TrapOp trap) {
    std::string message = describeFault(trap);
    auto fault = llvm::find_if(layout.faults, [&](auto &f) { return f.second == message; });
    Value zero = member(0);
    Value pointer = spirv::AccessChainOp::create(b, spirv::AddressOfOp::create(b, status),
                                                 ValueRange{zero, zero});
    spirv::AtomicCompareExchangeOp::create(b, pointer, spirv::Scope::Device, MemorySemantics::None,
                                           MemorySemantics::None, word(fault->first).value(), zero);
  }

  Value convertAccess(const MemoryAccess &access) {
    Value pointer = pointTo(access.address->get());
    if (auto store = dyn_cast<StoreOp>(access.op)) {
      spirv::StoreOp::create(b, pointer, store.getValue());
      return {};
    }
    if (!access.order)
      return spirv::LoadOp::create(b, pointer);
    spirv::Scope scope = convertScope(*access.scope);
    if (auto exchange = dyn_cast<CompareExchangeOp>(access.op))
      return spirv::AtomicCompareExchangeOp::create(b, pointer, scope, MemorySemantics::None,
                                                    MemorySemantics::None, exchange.getDesired(),
                                                    exchange.getExpected());
    if (auto atomic = dyn_cast<AtomicOp>(access.op))
      return update(atomic.getKind(), pointer, scope, atomic.getValue());
    // The dialect has no atomic load.
    return update(AtomicKind::Or, pointer, scope, Number::constant(b, access.type, 0).value());
  }

  Value update(AtomicKind kind, Value pointer, spirv::Scope scope, Value x) {
    auto create = [&]<class Op>(Op) -> Value {
      return Op::create(b, pointer, scope, MemorySemantics::None, x);
    };
    switch (kind) {
    case AtomicKind::Add:
      return create(spirv::AtomicIAddOp());
    case AtomicKind::Sub:
      return create(spirv::AtomicISubOp());
    case AtomicKind::Min:
      return create(spirv::AtomicSMinOp());
    case AtomicKind::Max:
      return create(spirv::AtomicSMaxOp());
    case AtomicKind::UMin:
      return create(spirv::AtomicUMinOp());
    case AtomicKind::UMax:
      return create(spirv::AtomicUMaxOp());
    case AtomicKind::And:
      return create(spirv::AtomicAndOp());
    case AtomicKind::Or:
      return create(spirv::AtomicOrOp());
    case AtomicKind::Xor:
      return create(spirv::AtomicXorOp());
    case AtomicKind::Exchange:
      return create(spirv::AtomicExchangeOp());
    }
    llvm_unreachable("every kind is handled");
  }

  //===--- Memory ---===//

  Value pointTo(Value address) {
    auto offset = address.getDefiningOp<OffsetOp>();
    Value root = offset ? offset.getBase() : address;
    auto [found, isNew] = variables.try_emplace(root);
    if (isNew)
      found->second = declareRoot(root.getDefiningOp(), RootUse::of(root));
    Variable variable = found->second;

    Number index = offset ? Number(b, offset.getIndex()) : word(0);
    if (variable.firstCell)
      index = index + read(variable.firstCell);
    SmallVector<Value, 2> indices;
    if (isa<DataOp, AddressOp>(root.getDefiningOp()))
      indices.push_back(member(0));
    indices.push_back(index.value());
    Value base = variable.global ? spirv::AddressOfOp::create(b, variable.global) : variable.local;
    return spirv::AccessChainOp::create(b, base, indices);
  }

  Variable declareRoot(Operation *root, const RootUse &use) {
    auto array = [&](StringRef name, int64_t bytes, StorageClass storage) {
      return Variable{declareVariable(name, arrayOf(use.cell, bytes), storage), {}, {}};
    };
    if (auto local = dyn_cast<LocalOp>(root))
      return array(local.getVariable().value_or("temporary"), local.getSize(),
                   StorageClass::Private);
    if (auto shared = dyn_cast<SharedOp>(root))
      return array(shared.getVariable().value_or("block_memory"), shared.getSize(),
                   StorageClass::Workgroup);
    if (auto table = dyn_cast<TableOp>(root))
      return {{}, declareTable(table, use.cell), {}};
    if (!isa<DynamicSharedOp>(root))
      return declareParameter(root, use);
    Variable variable =
        array("dynamic_shared", interface.getDynamicSharedBytes(), StorageClass::Workgroup);
    interface.dynamicSharedSymbol = variable.global.getSymName();
    return variable;
  }

  /// Only a function's variable can start out with a constant.
  Value declareTable(TableOp table, Type cell) {
    ImplicitLocOpBuilder at(table.getLoc(), table);
    auto type = cast<spirv::ArrayType>(arrayOf(cell, table.getBytes().size()));
    SmallVector<char> bytes(table.getBytes());
    bytes.resize(type.getNumElements() * sizeOf(cell));
    auto contents = DenseElementsAttr::getFromRawBuffer(
        RankedTensorType::get(type.getNumElements(), cell), bytes);
    return spirv::VariableOp::create(at, spirv::PointerType::get(type, StorageClass::Function),
                                     StorageClass::Function,
                                     spirv::ConstantOp::create(at, type, contents));
  }

  Variable declareParameter(Operation *root, const RootUse &use) {
    int64_t parameter = parameterOf(root);
    StringRef name = kernel.getParameterName(parameter);
    int64_t binding = std::ranges::find(layout.buffers, parameter, &abi::VulkanBuffer::parameter) -
                      layout.buffers.begin();
    Variable variable{declareBuffer(name, blockOf(use.cell), binding), {}, {}};
    if (!use.written)
      variable.global->setAttr("non_writable", b.getUnitAttr());
    if (!isa<DataOp>(root))
      return variable;
    // Barriers and fences order only coherent memory, and any span may be one that is written.
    if (synchronizes && llvm::any_of(layout.buffers, [](auto &buffer) { return buffer.written; }))
      variable.global->setAttr("coherent", b.getUnitAttr());
    if (llvm::count_if(kernel.getArgumentTypes(), llvm::IsaPred<SpanType>) > 1)
      variable.global->setAttr("aliased", b.getUnitAttr());
    if (target.specializes)
      variable.firstCell = declareConstant(name + "_first", abi::kFirstCellConstant + binding, 0);
    return variable;
  }

  //===--- What the host gives ---===//

  static unsigned parameterOf(Operation *op) {
    return cast<BlockArgument>(op->getOperand(0)).getArgNumber();
  }

  Number word(int64_t value) { return Number::constant(b, b.getI32Type(), value); }

  /// An index into a struct.
  Value member(int32_t index) {
    return spirv::ConstantOp::create(b, b.getI32Type(), b.getI32IntegerAttr(index));
  }

  Number read(spirv::SpecConstantOp constant) {
    return {b, spirv::ReferenceOfOp::create(b, b.getI32Type(), constant.getSymName())};
  }

  Number field(Kind kind, int64_t index) {
    auto found = llvm::find_if(
        layout.fields, [&](auto &field) { return field.kind == kind && field.index == index; });
    Value position = member(found - layout.fields.begin());
    Value block = spirv::AddressOfOp::create(b, arguments);
    return {b, spirv::LoadOp::create(b, spirv::AccessChainOp::create(b, block, position))};
  }

  Number builtIn(BuiltIn which, int axis) {
    spirv::GlobalVariableOp &input = builtIns[which];
    if (!input) {
      input = declareVariable(stringifyBuiltIn(which), VectorType::get(3, b.getI32Type()),
                              StorageClass::Input);
      input.setBuiltIn(stringifyBuiltIn(which));
    }
    Value all = spirv::LoadOp::create(b, spirv::AddressOfOp::create(b, input));
    return {b, spirv::CompositeExtractOp::create(b, all, axis)};
  }

  Number blockDim(int axis) {
    return target.specializes ? read(blockDims[axis]) : word(layout.block[axis]);
  }
  Number firstBlock(int axis) {
    return target.specializes ? field(Kind::FirstBlock, axis) : word(0);
  }
  Number threadId(int axis) {
    return builtIn(BuiltIn::GlobalInvocationId, axis) + firstBlock(axis) * blockDim(axis);
  }

  KernelOp kernel;
  Interface &interface;
  const abi::VulkanLayout &layout;
  const TargetTraits &target;
  ImplicitLocOpBuilder b;
  spirv::ModuleOp shader;
  SymbolTable symbols;
  /// Builds what `declare` then inserts.
  ImplicitLocOpBuilder detached;
  spirv::FuncOp entry;
  Operation *firstFunction = nullptr;
  bool synchronizes = containsOp<BarrierOp, FenceOp>(kernel);
  spirv::GlobalVariableOp arguments, status;
  std::array<spirv::SpecConstantOp, 3> blockDims;
  std::map<BuiltIn, spirv::GlobalVariableOp> builtIns;
  DenseMap<Value, Variable> variables;
};

} // namespace

spirv::ModuleOp buildShader(KernelOp kernel, Interface &interface, const TargetTraits &target) {
  return ShaderBuilder(kernel, interface, target).build();
}

} // namespace dcc::vulkan
