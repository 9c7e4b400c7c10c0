#include "tools/driver/Describe.h"

#include "dialects/dotcompute/Ops.h"
#include "passes/analysis/KernelFacts.h"

using namespace mlir;

namespace dcc::driver {

using runtime::DataType;
using Kind = DataType::Kind;

static Kind scalarKind(Type type) {
  if (isa<FloatType>(type))
    return Kind::Float;
  if (type.isInteger(1))
    return Kind::Bool;
  return type.isUnsignedInteger() ? Kind::Unsigned : Kind::Signed;
}

static DataType describeType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return DataType::sequence(Kind::Vector, describeType(vector.getElementType()),
                              vector.getNumElements());
  if (auto array = dyn_cast<ArrayType>(type))
    return DataType::sequence(Kind::Array, describeType(array.getElement()), array.getCount());
  auto record = dyn_cast<StructType>(type);
  if (!record)
    return DataType::scalar(scalarKind(type), sizeOf(type));
  std::vector<runtime::Field> fields;
  for (FieldAttr field : record.getFields())
    fields.push_back({field.getName().str(), describeType(field.getType()), field.getOffset()});
  return DataType::structure(record.getName().str(), record.getSize(), record.getAlignment(),
                             std::move(fields));
}

static runtime::RingTraits describeRing(KernelOp op, RingAttr ring) {
  BlockArgument outgoing = op.getQueue(1);
  // The runtime's enums have the same values.
  return {.id = ring.getId().str(),
          .domain = stringifyRingDomain(ring.getDomain()).str(),
          .mode = static_cast<runtime::RingMode>(ring.getMode()),
          .processing = static_cast<runtime::RingProcessing>(ring.getProcessing()),
          .strategy = static_cast<runtime::RingStrategy>(ring.getStrategy()),
          .capacity = ring.getCapacity(),
          .batch = ring.getBatch(),
          .incoming = op.getQueue(0).getArgNumber(),
          .outgoing = outgoing ? std::optional<size_t>(outgoing.getArgNumber()) : std::nullopt,
          .frameBytes = static_cast<int64_t>(op.getFrameBytes().value_or(0)),
          .triesEnqueue = op.getTriesEnqueue()};
}

static runtime::Kernel describeKernel(KernelOp op) {
  runtime::Kernel kernel;
  kernel.name = op.getSymName();
  for (auto [index, type] : llvm::enumerate(op.getArgumentTypes())) {
    auto span = dyn_cast<SpanType>(type);
    kernel.parameters.push_back({.name = op.getParameterName(index).str(),
                                 .type = describeType(op.getParameterDataType(index)),
                                 .isSpan = span != nullptr,
                                 .readOnly = !span || span.getReadOnly()});
    if (auto bytes = op.getArgAttrOfType<IntegerAttr>(index, KernelOp::kLocalElementBytesAttr);
        bytes && type.isInteger(32))
      kernel.parameters.back().localElementBytes =
          std::clamp<int64_t>(bytes.getInt(), 1, INT32_MAX);
  }
  if (std::optional<ArrayRef<int32_t>> block = op.getBlockSize())
    llvm::copy(*block, kernel.declaredBlock.emplace(runtime::Extent{1, 1, 1}).begin());
  kernel.blockDividesLaunch = op.getCountHint("block_divides_launch") != 0;
  KernelFacts facts = KernelFacts::of(op);
  kernel.readsAxis = facts.readsAxis;
  kernel.observesBlock = facts.observesBlock;
  kernel.staticSharedBytes = facts.sharedBytes;
  kernel.usesDynamicShared = facts.usesDynamicShared;
  if (int64_t bytes = op.getCountHint("shared_memory_bytes"); bytes != 0 && facts.usesDynamicShared)
    kernel.defaultSharedBytes = bytes;
  kernel.barrierCapacity = op.getBarrierCapacity().value_or(0);
  // The two enums have the same values.
  kernel.barrierScope = static_cast<runtime::Scope>(op.getBarrierScope().value_or(Scope::Block));
  kernel.widestBarrier = static_cast<runtime::Scope>(facts.widestBarrier);
  kernel.prints = facts.prints;
  if (RingAttr ring = op.getRingAttr())
    kernel.ring = describeRing(op, ring);
  return kernel;
}

std::vector<runtime::Kernel> describeKernels(ModuleOp module) {
  std::vector<runtime::Kernel> kernels;
  for (KernelOp kernel : module.getOps<KernelOp>())
    kernels.push_back(describeKernel(kernel));
  return kernels;
}

std::vector<std::string> listKernelsFor(ModuleOp module, StringRef backend) {
  std::vector<std::string> names;
  for (KernelOp kernel : module.getOps<KernelOp>())
    if (kernel.isForBackend(backend))
      names.push_back(kernel.getSymName().str());
  return names;
}

} // namespace dcc::driver
