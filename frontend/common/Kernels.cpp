#include "frontend/common/Kernels.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;

namespace dcc {

KernelParameter::KernelParameter(Location location, Type type, StringRef name, StringRef direction)
    : location(location), type(type) {
  Builder builder(location.getContext());
  NamedAttrList list;
  list.set(KernelOp::kNameAttr, builder.getStringAttr(name));
  if (!direction.empty())
    list.set(KernelOp::kQueueAttr, builder.getStringAttr(direction));
  if (type && type.isUnsignedInteger()) {
    this->type = builder.getIntegerType(type.getIntOrFloatBitWidth());
    list.set(KernelOp::kUnsignedAttr, builder.getUnitAttr());
  }
  attributes = list.getDictionary(builder.getContext());
}

KernelOp createKernel(Location location, StringRef name, ArrayRef<KernelParameter> parameters) {
  OpBuilder builder(location.getContext());
  auto kernel =
      KernelOp::create(builder, location, name,
                       llvm::map_to_vector(parameters, std::mem_fn(&KernelParameter::type)));
  kernel.setAllArgAttrs(llvm::map_to_vector(parameters, std::mem_fn(&KernelParameter::attributes)));
  for (auto [argument, parameter] : llvm::zip(kernel.getArguments(), parameters))
    argument.setLoc(parameter.location);
  return kernel;
}

void addNativeCode(NamedAttrList &settings, StringRef backend, StringRef text, Location location) {
  Builder builder(location.getContext());
  SmallVector<Attribute> all;
  if (Attribute earlier = settings.get("native"))
    llvm::append_range(all, cast<ArrayAttr>(earlier));
  all.push_back(builder.getArrayAttr(
      {builder.getStringAttr(backend), builder.getStringAttr(text), LocationAttr(location)}));
  settings.set("native", builder.getArrayAttr(all));
}

template <class Attr>
static Attr take(NamedAttrList &settings, StringRef name) {
  return dyn_cast_if_present<Attr>(settings.erase(name));
}

static RingAttr takeRing(NamedAttrList &settings, StringAttr kernelName) {
  auto choice = [&]<class Enum>(StringRef name, Enum otherwise) {
    auto value = take<StringAttr>(settings, name);
    return value ? symbolizeEnum<Enum>(value.getValue()).value_or(otherwise) : otherwise;
  };
  auto count = [&](StringRef name, int32_t otherwise) {
    auto value = take<IntegerAttr>(settings, name);
    return value ? static_cast<int32_t>(value.getInt()) : otherwise;
  };
  auto id = take<StringAttr>(settings, "ring_kernel");
  RingAttr usual =
      RingAttr::getDefaults(id ? id : kernelName, choice("ring_domain", RingDomain::General));
  return RingAttr::get(
      usual.getContext(), usual.getId(), usual.getDomain(), choice("ring_mode", usual.getMode()),
      choice("ring_processing", usual.getProcessing()),
      choice("ring_strategy", usual.getStrategy()), count("queue_capacity", usual.getCapacity()),
      count("batch_size", usual.getBatch()));
}

void applySettings(KernelOp kernel, NamedAttrList settings, bool isRing) {
  kernel.setBackendsAttr(take<ArrayAttr>(settings, "backends"));
  kernel.setBarrierCapacityAttr(take<IntegerAttr>(settings, "barrier_capacity"));
  if (auto scope = take<StringAttr>(settings, "barrier_scope"))
    kernel.setBarrierScope(symbolizeScope(scope.getValue()));
  if (auto order = take<StringAttr>(settings, "consistency"))
    kernel.setConsistency(symbolizeConsistency(order.getValue()));
  if (isRing)
    kernel.setRingAttr(takeRing(settings, kernel.getSymNameAttr()));
  if (!settings.empty())
    kernel.setHintsAttr(settings.getDictionary(kernel.getContext()));
}

void emitMessageLoop(CodeBuilder &builder, ControlFlow &flow, Value incoming,
                     function_ref<void(Value)> handle) {
  Value slot = builder.local(sizeof(int32_t), sizeof(int32_t));
  auto takeMessage = [&] {
    Value index = TryDequeueOp::create(builder, incoming);
    builder.store(index, slot);
    return builder.compare(Relation::GreaterOrEqual, index, builder.zero(index.getType()));
  };
  auto body = [&](ControlFlow::Target, ControlFlow::Target) {
    handle(builder.load(builder.getI32Type(), slot));
  };
  flow.loop(takeMessage, body, nullptr);
  builder.finish(Value());
}

} // namespace dcc
