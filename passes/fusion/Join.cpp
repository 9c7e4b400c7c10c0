#include "passes/fusion/Join.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/NativeCode.h"
#include "passes/analysis/Waiting.h"

using namespace mlir;

namespace dcc {
namespace {

FailureOr<KernelOp> findKernel(const Fusion &fusion, ModuleOp module, const std::string &name) {
  SmallVector<KernelOp> found;
  for (KernelOp kernel : module.getOps<KernelOp>()) {
    if (kernel.getName() == name)
      return kernel;
    if (kernel.getName().ends_with("::" + name))
      found.push_back(kernel);
  }
  if (found.size() == 1)
    return found.front();
  return fusion.refuse() << (found.empty() ? "there is no kernel '" : "several kernels are named '")
                         << name << "'";
}

LogicalResult checkStage(const Fusion &fusion, KernelOp stage, bool isLast) {
  auto refuse = [&](StringRef why, Operation *where = nullptr) {
    InFlightDiagnostic error = fusion.refuse() << "'" << stage.getName() << "' " << why;
    if (where)
      error.attachNote(where->getLoc()) << "it is here";
    return error;
  };
  if (stage.getRingAttr())
    return refuse("is a ring kernel");
  if (stage.getHintsAttr() && stage.getHintsAttr().contains(NativeCode::kHint))
    return refuse("has native code");
  if (SmallVector<WaitingLoop> waiting = findWaitingLoops(stage); !waiting.empty())
    return refuse("has a loop that waits for other threads", waiting.front().loop);
  // A thread that skips one would go on to the next stage, and no longer have returned.
  if (Operation *barrier = isLast ? nullptr : findSkippableBarrier(stage))
    return refuse("has a barrier that some threads may skip, and is not the last", barrier);
  return success();
}

/// A launch that gives no block must run the same threads in each.
LogicalResult checkLaunches(const Fusion &fusion, KernelOp first, KernelOp other) {
  auto differ = [&](StringRef what) {
    return fusion.refuse() << "'" << first.getName() << "' and '" << other.getName() << "' "
                           << what;
  };
  bool isExact = first.getCountHint("block_divides_launch") != 0;
  bool roundAlike = mayRunUngrouped(first) == mayRunUngrouped(other) || isExact;
  if (first.getBlockSize() != other.getBlockSize() || !roundAlike ||
      (!mayRunUngrouped(first) && getLikelyBlock(first) != getLikelyBlock(other)))
    return differ("run in different blocks; declare the same block size on both");
  if (first.getBarrierCapacity() != other.getBarrierCapacity() ||
      (first.getBarrierCapacity() && first.getBarrierScope() != other.getBarrierScope()))
    return differ("have different barrier capacities");
  return success();
}

/// Pairs a stage's parameter with one of `fused`, which gains it if need be.
FailureOr<Value> pair(const Fusion &fusion, KernelOp fused, KernelOp stage, BlockArgument own) {
  StringRef name = stage.getParameterName(own.getArgNumber());
  DictionaryAttr attributes = stage.getArgAttrDict(own.getArgNumber());
  BlockArgument known = findParameter(fused, name);
  if (!known) {
    std::ignore =
        fused.insertArgument(fused.getNumArguments(), own.getType(), attributes, own.getLoc());
    return Value(fused.getArguments().back());
  }
  auto span = dyn_cast<SpanType>(own.getType()), knownSpan = dyn_cast<SpanType>(known.getType());
  bool areAlike = span && knownSpan ? span.getElement() == knownSpan.getElement()
                                    : own.getType() == known.getType();
  if (!areAlike || attributes != fused.getArgAttrDict(known.getArgNumber())) {
    InFlightDiagnostic error = fusion.refuse() << "'" << name << "' has another type in '"
                                               << stage.getName() << "' than before";
    error.attachNote(own.getLoc()) << "it is here";
    return error;
  }
  if (span && !span.getReadOnly()) {
    known.setType(span);
    fused.setType(Builder(fused).getFunctionType(fused.front().getArgumentTypes(), {}));
  }
  return Value(known);
}

void mergeAttributes(KernelOp fused, ArrayRef<KernelOp> stages) {
  NamedAttrList hints;
  std::optional<SmallVector<Attribute>> backends;
  for (KernelOp stage : llvm::reverse(stages)) {
    for (NamedAttribute hint : NamedAttrList(stage.getHintsAttr()))
      hints.set(hint.getName(), hint.getValue());
    ArrayAttr own = stage.getBackendsAttr();
    if (own && !backends)
      backends = llvm::to_vector(own);
    if (own && backends)
      llvm::erase_if(*backends, [&](Attribute name) { return !llvm::is_contained(own, name); });
  }
  if (!hints.empty())
    fused.setHintsAttr(hints.getDictionary(fused.getContext()));
  if (backends)
    fused.setBackendsAttr(ArrayAttr::get(fused.getContext(), *backends));
  KernelOp first = stages.front();
  fused.setBlockSize(first.getBlockSize());
  fused.setBarrierCapacity(first.getBarrierCapacity());
  fused.setBarrierScope(first.getBarrierScope());
}

} // namespace

BlockArgument findParameter(KernelOp kernel, StringRef name) {
  for (BlockArgument parameter : kernel.getArguments())
    if (kernel.getParameterName(parameter.getArgNumber()) == name)
      return parameter;
  return {};
}

FailureOr<SmallVector<KernelOp>> findStages(const Fusion &fusion, ModuleOp module) {
  constexpr size_t kMaxStages = 64;
  if (module.lookupSymbol(fusion.name))
    return fusion.refuse() << "a kernel has that name already";
  if (fusion.kernels.empty() || fusion.kernels.size() > kMaxStages)
    return fusion.refuse() << "it takes 1 to " << kMaxStages << " kernels";
  SmallVector<KernelOp> stages;
  int64_t ops = 0, dynamicUsers = 0;
  for (const std::string &name : fusion.kernels) {
    KernelOp stage = findKernel(fusion, module, name).value_or(KernelOp());
    if (!stage || failed(checkStage(fusion, stage, &name == &fusion.kernels.back())))
      return failure();
    stages.push_back(stage);
    if (failed(checkLaunches(fusion, stages.front(), stage)))
      return failure();
    KernelFacts facts = KernelFacts::of(stage);
    dynamicUsers += facts.usesDynamicShared ? 1 : 0;
    ops += facts.ops;
  }
  if (dynamicUsers > 1)
    return fusion.refuse() << "only one of its kernels may use dynamic shared memory";
  if (ops > kMaxKernelOps)
    return fusion.refuse() << "it would have more than " << kMaxKernelOps << " operations";
  return stages;
}

FailureOr<KernelOp> joinStages(const Fusion &fusion, ArrayRef<KernelOp> stages) {
  KernelOp first = stages.front();
  auto b = OpBuilder::atBlockEnd(first->getBlock());
  Location location = isa<UnknownLoc>(fusion.location) ? first.getLoc() : fusion.location;
  auto fused = KernelOp::create(b, location, fusion.name, TypeRange());
  b.setInsertionPointToEnd(&fused.front());
  b.setInsertionPoint(ReturnOp::create(b, location));
  for (KernelOp stage : stages) {
    IRMapping mapping;
    for (BlockArgument own : stage.getArguments()) {
      Value paired = pair(fusion, fused, stage, own).value_or(Value());
      if (!paired)
        return failure();
      mapping.map(own, paired);
    }
    for (Operation &op : stage.front().without_terminator())
      b.clone(op, mapping);
  }
  mergeAttributes(fused, stages);
  return fused;
}

} // namespace dcc
