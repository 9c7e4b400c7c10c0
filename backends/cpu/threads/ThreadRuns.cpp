#include "backends/cpu/threads/ThreadRuns.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::cpu {

ThreadRuns::ThreadRuns(Block &source, Block &target, const VariationAnalysis &variation, Mode mode)
    : variation(variation), mode(mode), target(target), block(target.getParent()->getContext()),
      thread(block) {
  block.setInsertionPointToEnd(&target);
  blockValues.map(source.getArguments(), target.getArguments());
  for (SharedOp shared : source.getOps<SharedOp>())
    block.clone(*shared, blockValues);
}

OpBuilder &ThreadRuns::insideRun() {
  if (run)
    return thread;
  Location loc = target.getParentOp()->getLoc();
  thread = block;
  if (mode == Mode::Lockstep) {
    run = ThreadsOp::create(block, loc);
    block.setInsertionPoint(run);
    thread.setInsertionPointToStart(&run->getRegion(0).emplaceBlock());
  }
  for (const Guard &guard : guards) {
    Value active = guard(thread);
    auto branch = scf::IfOp::create(thread, loc, active);
    thread = branch.getThenBodyBuilder();
    if (!run)
      block.setInsertionPoint(run = branch);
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
  if (isa<SharedOp>(op) && blockValues.contains(&op))
    return;
  for (Value operand : op.getOperands())
    inThread(operand);
  visitUsedValuesDefinedAbove(op.getRegions(), [&](OpOperand *use) { inThread(use->get()); });
  Operation *copy = insideRun().clone(op, threadValues);
  for (auto [original, result] : llvm::zip_equal(op.getResults(), copy->getResults()))
    producers[original] = result;
  // A later run may reach the array through a pointer, without naming it.
  if (auto local = dyn_cast<LocalOp>(op); local && !getAccesses(local))
    copy->moveBefore(&target, target.begin());
}

static Operation *getPureProducer(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getNumRegions() == 0 && isPure(op) ? op : nullptr;
}

static bool isAddress(Value value) {
  return isa<PointerType>(value.getType()) && getPureProducer(value) &&
         !value.getDefiningOp<arith::SelectOp>();
}

/// Whether the block keeps one copy of the value for all its threads.
bool ThreadRuns::isCommon(Value original) const {
  return mode == Mode::Lockstep ? variation[original].isUniform() : blockValues.contains(original);
}

bool ThreadRuns::isCheapToRecompute(Value original, int &budget) const {
  if (isCommon(original))
    return true;
  Operation *op = getPureProducer(original);
  if (!op || budget == 0 || (op->getNumOperands() != 0 && isa<FloatType>(original.getType())))
    return false;
  --budget;
  return llvm::all_of(op->getOperands(), [&](Value v) { return isCheapToRecompute(v, budget); });
}

Value ThreadRuns::inThread(Value original) {
  constexpr int kRecomputeBudget = 16;
  OpBuilder &builder = insideRun();
  if (Value known = threadValues.lookupOrNull(original))
    return known;
  Location loc = original.getLoc();
  Variation how = variation[original];
  Value value;
  int budget = kRecomputeBudget;
  if (isCommon(original)) {
    value = inBlock(original);
  } else if (original.getDefiningOp<LocalOp>()) {
    value = producers.at(original);
    if (value.getParentBlock() != &target)
      value.getDefiningOp()->moveBefore(&target, target.begin());
  } else if (isAddress(original) || isCheapToRecompute(original, budget)) {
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
  if (op && llvm::all_of(op->getOperands(), [&](Value v) { return isCommon(v); })) {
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
      if (isCommon(to) != uniform)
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
  if (isCommon(original) == isCommon(other))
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
  slot = createSlot(original.getType(), !isCommon(original));
  if (Value produced = producers.lookup(original)) {
    OpBuilder after(block.getContext());
    after.setInsertionPointAfterValue(produced);
    StoreOp::create(after, original.getLoc(), produced, slot);
  }
  return slot;
}

} // namespace dcc::cpu
