#include "dialects/dotcompute/Ops.h"
#include "dialects/dotcompute/Format.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace dcc {

//===----------------------------------------------------------------------===//
// Syntax: ODS cannot parse an enum attribute that may be absent.
//===----------------------------------------------------------------------===//

static ParseResult parseOptionalScope(OpAsmParser &parser, ScopeAttr &scope) {
  StringRef word;
  if (succeeded(parser.parseOptionalKeyword(&word, {"warp", "block", "grid", "system"})))
    scope = ScopeAttr::get(parser.getContext(), symbolizeScope(word).value_or(Scope::Block));
  return success();
}

static void printOptionalScope(OpAsmPrinter &printer, Operation *, ScopeAttr scope) {
  if (scope)
    printer << ' ' << stringifyScope(scope.getValue());
}

static ParseResult parseOrdering(OpAsmParser &parser, OrderAttr &order, ScopeAttr &scope) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef word;
  if (failed(parser.parseOptionalKeyword(&word)))
    return success();
  std::optional<Order> named = symbolizeOrder(word);
  if (!named)
    return parser.emitError(loc, "expected an order, but found '") << word << "'";
  order = OrderAttr::get(parser.getContext(), *named);
  return parseOptionalScope(parser, scope);
}

static void printOrdering(OpAsmPrinter &printer, Operation *op, OrderAttr order, ScopeAttr scope) {
  if (order)
    printer << ' ' << stringifyOrder(order.getValue());
  printOptionalScope(printer, op, scope);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

void KernelOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                     TypeRange parameters) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(name);
  properties.function_type = TypeAttr::get(builder.getFunctionType(parameters, {}));
  state.addRegion()->emplaceBlock().addArguments(
      parameters, SmallVector<Location>(parameters.size(), state.location));
}

ParseResult KernelOp::parse(OpAsmParser &parser, OperationState &result) {
  auto buildType = [](Builder &builder, ArrayRef<Type> inputs, ArrayRef<Type> results,
                      function_interface_impl::VariadicFlag,
                      std::string &) { return builder.getFunctionType(inputs, results); };
  return function_interface_impl::parseFunctionOp(
      parser, result, /*allowVariadic=*/false, getFunctionTypeAttrName(result.name), buildType,
      getArgAttrsAttrName(result.name), getResAttrsAttrName(result.name));
}

void KernelOp::print(OpAsmPrinter &p) {
  function_interface_impl::printFunctionOp(p, *this, /*isVariadic=*/false,
                                           getFunctionTypeAttrName(), getArgAttrsAttrName(),
                                           getResAttrsAttrName());
}

StringRef KernelOp::getParameterName(unsigned index) {
  auto name = getArgAttrOfType<StringAttr>(index, kNameAttr);
  return name ? name.getValue() : StringRef();
}

BlockArgument KernelOp::insertParameter(unsigned index, const Twine &name, Type type) {
  Builder b(getContext());
  NamedAttribute named(kNameAttr, b.getStringAttr(name));
  // A function type takes any type, so this cannot fail.
  std::ignore = insertArgument(index, type, b.getDictionaryAttr(named), getLoc());
  return getArgument(index);
}

Type KernelOp::getParameterDataType(unsigned index) {
  Type type = getArgumentTypes()[index];
  if (auto span = dyn_cast<SpanType>(type))
    return span.getElement();
  if (type.isInteger() && !type.isInteger(1) && getArgAttr(index, kUnsignedAttr))
    return IntegerType::get(getContext(), type.getIntOrFloatBitWidth(), IntegerType::Unsigned);
  return type;
}

bool KernelOp::isForBackend(StringRef backend) {
  ArrayAttr backends = getBackendsAttr();
  return !backends || llvm::is_contained(backends.getAsValueRange<StringAttr>(), backend);
}

int64_t KernelOp::getCountHint(StringRef name) {
  auto value = getHintsAttr() ? getHintsAttr().getAs<IntegerAttr>(name) : IntegerAttr();
  return value ? std::clamp<int64_t>(value.getValue().trySExtValue().value_or(0), 0, INT32_MAX) : 0;
}

bool KernelOp::isQueue(Value parameter) {
  auto argument = dyn_cast<BlockArgument>(parameter);
  return argument && argument.getOwner() == &front() &&
         getArgAttr(argument.getArgNumber(), kQueueAttr);
}

BlockArgument KernelOp::getQueue(unsigned ordinal) {
  for (BlockArgument argument : getArguments())
    if (isQueue(argument) && ordinal-- == 0)
      return argument;
  return {};
}

static LogicalResult verifyQueues(KernelOp kernel) {
  unsigned queues = 0;
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    if (!kernel.getArgAttr(index, KernelOp::kQueueAttr))
      continue;
    ++queues;
    if (auto span = dyn_cast<SpanType>(type); !span || span.getReadOnly())
      return kernel.emitOpError("a queue is a writable span, but '")
             << kernel.getParameterName(index) << "' is " << type;
  }
  if (kernel.getRing() ? queues != 1 && queues != 2 : queues != 0)
    return kernel.emitOpError("has one or two queues with 'ring', and none without, but this has ")
           << queues;
  return success();
}

static bool isValidBlock(ArrayRef<int32_t> block) {
  auto inRange = [](int32_t size) { return size >= 1 && size <= kMaxBlockThreads; };
  return block.size() == 3 && llvm::all_of(block, inRange) &&
         inRange(block[0] * block[1] * block[2]);
}

LogicalResult KernelOp::verify() {
  if (!getResultTypes().empty())
    return emitOpError("returns nothing, but has a result of type ") << getResultTypes().front();
  llvm::StringSet<> names;
  for (auto [index, type] : llvm::enumerate(getArgumentTypes())) {
    StringRef name = getParameterName(index);
    if (name.empty())
      return emitOpError("parameter ") << index << " has no '" << kNameAttr << "'";
    if (!names.insert(name).second)
      return emitOpError("has two parameters named '") << name << "'";
    if (!isa<SpanType>(type) && (!isDataType(type) || type.isUnsignedInteger()))
      return emitOpError("takes spans, signless scalars and aggregates, but '")
             << name << "' is " << type;
  }
  if (auto block = getBlockSize(); block && !isValidBlock(*block))
    return emitOpError("a block has three positive sizes and at most ")
           << kMaxBlockThreads << " threads, but block_size is " << getBlockSizeAttr();
  return verifyQueues(*this);
}

LogicalResult PrintOp::verify() {
  llvm::Expected<SmallVector<Conversion>> conversions = parseFormat(getFormat());
  if (!conversions)
    return emitOpError(toString(conversions.takeError()));
  SmallVector<Type> expected;
  for (const Conversion &conversion : *conversions) {
    if (conversion.length != conversion.getPortableLength())
      return emitOpError("has no length but 'll', yet its format has '") << conversion.text << "'";
    expected.append(conversion.stars, IntegerType::get(getContext(), 32));
    expected.push_back(conversion.getType(getContext()));
  }
  if (!llvm::equal(expected, getArguments().getTypes()))
    return emitOpError("has a format that takes (")
           << expected << "), but the arguments are (" << getArguments().getTypes() << ")";
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

OpFoldResult OffsetOp::fold(FoldAdaptor adaptor) {
  if (getScale() == 0 || matchPattern(adaptor.getIndex(), m_Zero()))
    return getBase();
  return {};
}

template <class Access>
static LogicalResult verifyOrdering(Access access, Order forbidden) {
  std::optional<Order> order = access.getOrder();
  if (order.has_value() != access.getScope().has_value())
    return access.emitOpError("has an order and a scope, or neither");
  if (order && (*order == forbidden || *order == Order::AcquireRelease))
    return access.emitOpError("cannot have order '") << stringifyOrder(*order) << "'";
  return success();
}

LogicalResult LoadOp::verify() { return verifyOrdering(*this, Order::Release); }

LogicalResult StoreOp::verify() { return verifyOrdering(*this, Order::Acquire); }

/// An ordered access also stands for what other threads do, so nothing moves across it.
template <class Effect, class Access>
static void addEffects(Access access, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!access.getOrder()) {
    effects.emplace_back(Effect::get(), &access.getAddressMutable());
    return;
  }
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

void LoadOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  addEffects<MemoryEffects::Read>(*this, effects);
}

void StoreOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  addEffects<MemoryEffects::Write>(*this, effects);
}

static LogicalResult requireInteger(Operation *op, StringRef kind) {
  Type type = op->getResult(0).getType();
  if (!type.isInteger())
    return op->emitOpError("'") << kind << "' takes integers, but the value is " << type;
  return success();
}

LogicalResult AtomicOp::verify() {
  using enum AtomicKind;
  if (llvm::is_contained({UMin, UMax, And, Or, Xor}, getKind()))
    return requireInteger(*this, stringifyAtomicKind(getKind()));
  return success();
}

//===----------------------------------------------------------------------===//
// Synchronisation and warps
//===----------------------------------------------------------------------===//

LogicalResult FenceOp::verify() {
  if (getOrder() == Order::Relaxed)
    return emitOpError("cannot have order 'relaxed'");
  return success();
}

LogicalResult WarpReduceOp::verify() {
  if (getKind() == ReduceKind::UMin || getKind() == ReduceKind::UMax)
    return requireInteger(*this, stringifyReduceKind(getKind()));
  return success();
}

} // namespace dcc

#define GET_OP_CLASSES
#include "dialects/dotcompute/Ops.cpp.inc"
