#include "backends/vulkan/convert/Interface.h"
#include "backends/vulkan/memory/MemoryAccess.h"
#include "mlir/IR/Builders.h"
#include "passes/analysis/KernelFacts.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace dcc::vulkan {

using Kind = abi::VulkanField::Kind;

static constexpr StringLiteral kLayoutAttr = "dotcompute.layout";
static constexpr StringLiteral kFieldsAttr = "dotcompute.fields";
static constexpr StringLiteral kFeaturesAttr = "dotcompute.features";
static constexpr StringLiteral kSymbolsAttr = "dotcompute.symbols";
static constexpr StringLiteral kHintsAttr = "dotcompute.hints";

/// What every Vulkan device has.
static constexpr int64_t kLeastSharedBytes = 16384;

RootUse RootUse::of(Value root) {
  RootUse use;
  for (SmallVector<Operation *> users(root.getUsers()); !users.empty();) {
    Operation *user = users.pop_back_val();
    if (isa<OffsetOp>(user))
      llvm::append_range(users, user->getUsers());
    if (std::optional<MemoryAccess> access = MemoryAccess::of(user)) {
      use.cell = access->type;
      use.written |= access->order || isa<StoreOp>(user);
    }
  }
  return use;
}

std::string describeFault(TrapOp trap) {
  std::string message = trap.getMessage().str();
  if (auto line = trap.getLoc()->findInstanceOf<FileLineColLoc>())
    message += llvm::formatv(" at {0}:{1}:{2}", line.getFilename().getValue(), line.getLine(),
                             line.getColumn());
  return message;
}

static void addField(Interface &interface, Kind kind, int64_t index, const Twine &name,
                     int64_t bytes = 4) {
  auto offset = static_cast<int64_t>(llvm::alignTo(interface.layout.argumentBytes(), bytes));
  interface.layout.fields.push_back({kind, index, offset, bytes});
  interface.fieldNames.push_back(name.str());
}

/// The start of a span or an aggregate; null if the kernel never takes it.
static Value findRoot(Value parameter) {
  auto users = parameter.getUsers();
  auto root = llvm::find_if(users, llvm::IsaPred<DataOp, AddressOp>);
  return root == users.end() ? Value() : root->getResult(0);
}

static void addParameters(Interface &interface, KernelOp kernel) {
  for (auto [index, parameter] : llvm::enumerate(kernel.getArguments())) {
    StringRef name = kernel.getParameterName(index);
    if (parameter.getType().isIntOrFloat()) {
      addField(interface, Kind::Value, index, name, sizeOf(parameter.getType()) == 8 ? 8 : 4);
      continue;
    }
    if (isa<SpanType>(parameter.getType()))
      addField(interface, Kind::Size, index, name + "_size");
    Value root = findRoot(parameter);
    RootUse use = root ? RootUse::of(root) : RootUse();
    interface.layout.buffers.push_back({static_cast<int64_t>(index), use.cellBytes(), use.written});
  }
  for (auto [index, parameter] : llvm::enumerate(kernel.getArguments()))
    if (Value root = findRoot(parameter);
        root && llvm::any_of(root.getUsers(), llvm::IsaPred<DistanceOp>))
      addField(interface, Kind::Place, index, kernel.getParameterName(index) + "_place");
}

static void addGeometry(Interface &interface, KernelOp kernel, const TargetTraits &target) {
  KernelFacts facts = KernelFacts::of(kernel);
  bool isUngrouped = mayRunUngrouped(kernel);
  std::array<bool, 3> readsGrid = {};
  kernel.walk([&](GridDimOp op) { readsGrid[static_cast<size_t>(op.getAxis())] = true; });
  llvm::copy(getLikelyBlock(kernel), interface.layout.block.begin());
  for (int axis = 0; axis < 3; ++axis) {
    StringRef letter = stringifyAxis(static_cast<Axis>(axis));
    bool guarded = isUngrouped && interface.layout.block[axis] > 1;
    if (guarded)
      addField(interface, Kind::Threads, axis, "threads_" + letter);
    if (readsGrid[axis])
      addField(interface, Kind::Grid, axis, "grid_dim_" + letter);
    if (target.specializes && (guarded || facts.readsAxis[axis]))
      addField(interface, Kind::FirstBlock, axis, "first_block_" + letter);
  }
  if (facts.usesDynamicShared)
    addField(interface, Kind::SharedBytes, 0, "shared_bytes");
  interface.layout.staticSharedBytes = std::min<int64_t>(facts.sharedBytes, INT32_MAX);
}

Interface Interface::plan(KernelOp kernel, const TargetTraits &target) {
  Interface interface;
  interface.hints = kernel.getHintsAttr();
  addParameters(interface, kernel);
  addGeometry(interface, kernel, target);
  abi::VulkanLayout &layout = interface.layout;
  interface.tables = kernel->getAttrOfType<DenseI8ArrayAttr>(kTablesAttr);
  layout.tableBytes = interface.tables ? interface.tables.size() : 0;
  kernel.walk([&](DynamicSharedOp op) {
    layout.sharedCellBytes = RootUse::of(op.getAddress()).cellBytes();
  });
  llvm::StringSet<> messages;
  kernel.walk([&](TrapOp trap) {
    if (std::string message = describeFault(trap); messages.insert(message).second)
      layout.faults[messages.size()] = message;
  });
  return interface;
}

int64_t Interface::getDynamicSharedBytes() const {
  if (layout.sharedCellBytes == 0)
    return 0;
  auto hint = hints ? hints.getAs<IntegerAttr>("shared_memory_bytes") : nullptr;
  return hint ? hint.getInt() : std::max<int64_t>(kLeastSharedBytes - layout.staticSharedBytes, 0);
}

void Interface::writeTo(Operation *spirvModule) const {
  Builder b(spirvModule->getContext());
  NamedAttrList values;
  for (const auto &[name, value] : layout.toValues())
    values.append(name, b.getI64IntegerAttr(value));
  spirvModule->setAttr(kLayoutAttr, values.getDictionary(b.getContext()));
  spirvModule->setAttr(kFieldsAttr, b.getStrArrayAttr(llvm::to_vector_of<StringRef>(fieldNames)));
  spirvModule->setAttr(kFeaturesAttr, b.getStrArrayAttr(llvm::to_vector_of<StringRef>(features)));
  spirvModule->setAttr(kSymbolsAttr, b.getStrArrayAttr({argumentsSymbol, dynamicSharedSymbol}));
  if (tables)
    spirvModule->setAttr(kTablesAttr, tables);
  if (hints)
    spirvModule->setAttr(kHintsAttr, hints);
}

static std::vector<std::string> readStrings(Operation *op, StringRef name) {
  std::vector<std::string> strings;
  if (auto array = op->getAttrOfType<ArrayAttr>(name))
    for (StringRef string : array.getAsValueRange<StringAttr>())
      strings.emplace_back(string);
  return strings;
}

std::optional<Interface> Interface::readFrom(Operation *spirvModule) {
  abi::VulkanLayout::Values values;
  if (auto dictionary = spirvModule->getAttrOfType<DictionaryAttr>(kLayoutAttr))
    for (NamedAttribute value : dictionary)
      values[value.getName().str()] = cast<IntegerAttr>(value.getValue()).getInt();
  std::optional<abi::VulkanLayout> layout = abi::VulkanLayout::fromValues(values);
  std::vector<std::string> symbols = readStrings(spirvModule, kSymbolsAttr);
  if (!layout || symbols.size() != 2)
    return std::nullopt;
  return Interface{*layout,
                   readStrings(spirvModule, kFieldsAttr),
                   symbols[0],
                   symbols[1],
                   readStrings(spirvModule, kFeaturesAttr),
                   spirvModule->getAttrOfType<DenseI8ArrayAttr>(kTablesAttr),
                   spirvModule->getAttrOfType<DictionaryAttr>(kHintsAttr)};
}

} // namespace dcc::vulkan
