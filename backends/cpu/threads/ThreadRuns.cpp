#include "backends/cpu/threads/ThreadRuns.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace dcc::cpu {

ThreadRuns::ThreadRuns(Block &source, Block &target, const VariationAnalysis &variation)
    : variation(variation), target(target), block(target.getParent()->getContext()), thread(block) {
  block.setInsertionPointToEnd(&target);
  blockValues.map(source.getArguments(), target.getArguments());
  source.walk([&](SharedOp shared) { block.clone(*shared, blockValues); });
}

OpBuilder &ThreadRuns::forThread() {
  if (run)
    return thread;
  Location loc = target.getParentOp()->getLoc();
  run = ThreadsOp::create(block, loc);
  block.setInsertionPoint(run);
  thread.setInsertionPointToStart(&run.getRegion().emplaceBlock());
  for (const Guard &guard : guards) {
    Value active = guard(thread);
    thread = scf::IfOp::create(thread, loc, active).getThenBodyBuilder();
  }
  return thread;
}

void ThreadRuns::endRun() {
  if (run)
    block.setInsertionPointAfter(std::exchange(run, nullptr));
  threadValues.clear();
}

void ThreadRuns::buildInside(Block &body, const Guard &guard, function_ref<void()> build) {
  OpBuilder::InsertionGuard resume(block);
  size_t known = blockValueLog.size();
  block.setInsertionPointToStart(&body);
  if (guard)
    guards.push_back(guard);
  build();
  endRun();
  if (guard)
    guards.pop_back();
  while (blockValueLog.size() > known)
    blockValues.erase(blockValueLog.pop_back_val());
}

void ThreadRuns::copy(Operation &op) {
  for (Value operand : op.getOperands())
    inThread(operand);
  visitUsedValuesDefinedAbove(op.getRegions(), [&](OpOperand *use) { inThread(use->get()); });
  Operation *copy = forThread().clone(op, threadValues);
  for (auto [original, result] : llvm::zip_equal(op.getResults(), copy->getResults()))
    producers[original] = result;
}

static Operation *getPureProducer(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getNumRegions() == 0 && isPure(op) ? op : nullptr;
}

bool ThreadRuns::isCheapToRecompute(Value original, int &budget) const {
  Operation *op = getPureProducer(original);
  return variation[original].isUniform() ||
         (op && !isa<FloatType>(original.getType()) && --budget >= 0 &&
          llvm::all_of(op->getOperands(), [&](Value v) { return isCheapToRecompute(v, budget); }));
}

Value ThreadRuns::inThread(Value original) {
  constexpr int kRecomputeBudget = 16;
  OpBuilder &builder = forThread();
  if (Value known = threadValues.lookupOrNull(original))
    return known;
  Location loc = original.getLoc();
  Variation how = variation[original];
  Value value;
  int budget = kRecomputeBudget;
  if (how.isUniform()) {
    value = inBlock(original);
  } else if (original.getDefiningOp<LocalOp>()) {
    value = producers.at(original);
    value.getDefiningOp()->moveBefore(&target, target.begin());
  } else if (original.getDefiningOp<OffsetOp>() || isCheapToRecompute(original, budget)) {
    // An address is always recomputed, so that its root stays in sight.
    for (Value operand : original.getDefiningOp()->getOperands())
      inThread(operand);
    builder.clone(*original.getDefiningOp(), threadValues);
    return threadValues.lookup(original);
  } else {
    value = LoadOp::create(builder, loc, original.getType(), getSlot(original));
    if (!how.isVarying())
      value = GuessStrideOp::create(builder, loc, value, how.stride);
  }
  threadValues.map(original, value);
  return value;
}

Value ThreadRuns::inBlock(Value original) {
  if (Value known = blockValues.lookupOrNull(original))
    return known;
  Operation *op = getPureProducer(original);
  if (op && llvm::all_of(op->getOperands(), [&](Value v) { return variation[v].isUniform(); })) {
    for (Value operand : op->getOperands())
      inBlock(operand);
    block.clone(*op, blockValues);
    llvm::append_range(blockValueLog, op->getResults());
  } else {
    Value value = LoadOp::create(block, original.getLoc(), original.getType(), getSlot(original));
    blockValues.map(original, value);
    blockValueLog.push_back(original);
  }
  return blockValues.lookup(original);
}

void ThreadRuns::assignAndEndRun(ValueRange targets, ValueRange sources) {
  auto assign = [&](bool uniform) {
    SmallVector<std::pair<Value, Value>> stores;
    for (auto [to, from] : llvm::zip_equal(targets, sources)) {
      if (variation[to].isUniform() != uniform)
        continue;
      if (Value slot = getSlot(to); slot != slots.lookup(from))
        stores.emplace_back(uniform ? inBlock(from) : inThread(from), slot);
    }
    for (auto [value, slot] : stores)
      StoreOp::create(uniform ? block : thread, value.getLoc(), value, slot);
  };
  assign(/*uniform=*/false);
  endRun();
  assign(/*uniform=*/true);
}

void ThreadRuns::shareSlot(Value original, Value other) {
  if (variation[original].isUniform() == variation[other].isUniform())
    slots.insert_or_assign(original, getSlot(other));
}

Value ThreadRuns::createSlot(Type type, bool perThread) {
  OpBuilder top(block.getContext());
  top.setInsertionPointToStart(&target);
  Location loc = target.getParentOp()->getLoc();
  int64_t size = sizeOf(type);
  if (perThread)
    return LocalOp::create(top, loc, size, size, StringAttr());
  return SharedOp::create(top, loc, size, size, StringAttr());
}

/// The first request makes the run that computed the value store it.
Value ThreadRuns::getSlot(Value original) {
  Value &slot = slots[original];
  if (slot)
    return slot;
  slot = createSlot(original.getType(), !variation[original].isUniform());
  if (Value produced = producers.lookup(original)) {
    OpBuilder after(block.getContext());
    after.setInsertionPointAfterValue(produced);
    StoreOp::create(after, original.getLoc(), produced, slot);
  }
  return slot;
}

} // namespace dcc::cpu
