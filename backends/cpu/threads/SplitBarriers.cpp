#include "backends/cpu/Passes.h"
#include "backends/cpu/threads/ThreadRuns.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_SPLITBARRIERSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

Value createBool(OpBuilder &builder, Location loc, bool value) {
  return arith::ConstantIntOp::create(builder, loc, value ? 1 : 0, 1);
}

Value negate(OpBuilder &builder, Value condition) {
  Location loc = condition.getLoc();
  return arith::XOrIOp::create(builder, loc, condition, createBool(builder, loc, true));
}

/// Walks the control flow around barriers. Whenever the block enters a region, at least one thread
/// does, so the region's uniform values are always computed.
class Splitter {
public:
  Splitter(Region &source, Block &target, const DenseSet<Operation *> &cuts)
      : cuts(cuts), variation(source, VariationAnalysis::acrossBlock),
        runs(source.front(), target, variation) {}

  void run(Block &body) {
    Location loc = body.getTerminator()->getLoc();
    if (canSkipBarrier(body, /*barrierFollows=*/false))
      startCounting(loc);
    split(body);
    runs.endRun();
    ReturnOp::create(runs.forBlock(), loc);
  }

private:
  void split(Block &block) {
    for (Operation &op : block.without_terminator()) {
      if (!cuts.contains(&op)) {
        if (!isa<SharedOp>(op))
          runs.copy(op);
      } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
        split(branch);
      } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
        split(loop);
      } else {
        arrive(op.getLoc());
      }
    }
  }

  void splitSide(scf::IfOp branch, Region &side, Block &body, const ThreadRuns::Guard &guard) {
    runs.buildInside(body, guard, [&] {
      split(side.front());
      runs.assignAndEndRun(branch.getResults(), side.front().getTerminator()->getOperands());
    });
  }

  void split(scf::IfOp branch) {
    if (variation.diverges(branch))
      return splitDivergent(branch);
    runs.endRun();
    Value condition = runs.inBlock(branch.getCondition());
    auto once = scf::IfOp::create(runs.forBlock(), branch.getLoc(), condition,
                                  branch.elseBlock() != nullptr);
    for (auto [side, copy] : llvm::zip_equal(branch->getRegions(), once->getRegions()))
      if (!side.empty())
        splitSide(branch, side, copy.front(), nullptr);
  }

  void splitDivergent(scf::IfOp branch) {
    SmallVector<Region *, 2> sides{&branch.getThenRegion()};
    // Threads on their way to return go first, so that a barrier on the other side sees their work.
    if (branch.elseBlock())
      sides.insert(hasBarrier(branch.getThenRegion()) ? sides.begin() : sides.end(),
                   &branch.getElseRegion());
    auto takes = [&](Region *side) -> ThreadRuns::Guard {
      return [&, side](OpBuilder &builder) {
        Value condition = runs.inThread(branch.getCondition());
        return side == &branch.getThenRegion() ? condition : negate(builder, condition);
      };
    };
    auto flags = llvm::map_to_vector(
        sides, [&](Region *side) { return vote(takes(side)(runs.forThread())); });
    runs.endRun();
    for (auto [side, flag] : llvm::zip_equal(sides, flags)) {
      auto once = scf::IfOp::create(runs.forBlock(), branch.getLoc(), read(runs.forBlock(), flag));
      splitSide(branch, *side, *once.thenBlock(), takes(side));
    }
  }

  void split(scf::WhileOp loop) {
    Location loc = loop.getLoc();
    shareSlots(loop);
    Value alive;
    ThreadRuns::Guard guard;
    if (variation.diverges(loop)) {
      alive = runs.createSlot(runs.forBlock().getI1Type(), /*perThread=*/true);
      StoreOp::create(runs.forThread(), loc, createBool(runs.forThread(), loc, true), alive);
      guard = [alive](OpBuilder &builder) { return read(builder, alive); };
    }
    runs.assignAndEndRun(loop.getBeforeArguments(), loop.getInits());

    auto once = scf::WhileOp::create(runs.forBlock(), loc, TypeRange(), ValueRange());
    runs.buildInside(once.getBefore().emplaceBlock(), guard, [&] {
      split(*loop.getBeforeBody());
      Value again = leaveOrContinue(loop, alive);
      scf::ConditionOp::create(runs.forBlock(), loc, again, ValueRange());
    });
    runs.buildInside(once.getAfter().emplaceBlock(), guard, [&] {
      split(*loop.getAfterBody());
      runs.assignAndEndRun(loop.getBeforeArguments(), loop.getYieldOp().getOperands());
      scf::YieldOp::create(runs.forBlock(), loc);
    });
  }

  /// A value that the loop only passes on needs no copy.
  void shareSlots(scf::WhileOp loop) {
    for (auto [forwarded, argument, result] : llvm::zip_equal(
             loop.getConditionOp().getArgs(), loop.getAfterArguments(), loop.getResults())) {
      if (llvm::is_contained(loop.getBeforeArguments(), forwarded))
        runs.shareSlot(argument, forwarded);
      runs.shareSlot(result, argument);
    }
  }

  /// Returns whether any thread goes round again.
  Value leaveOrContinue(scf::WhileOp loop, Value alive) {
    scf::ConditionOp exit = loop.getConditionOp();
    Value flag;
    if (alive) {
      Value stays = runs.inThread(exit.getCondition());
      StoreOp::create(runs.forThread(), exit.getLoc(), stays, alive);
      flag = vote(stays);
    }
    SmallVector<Value> targets(loop.getAfterArguments());
    SmallVector<Value> sources(exit.getArgs());
    for (auto [result, argument, forwarded] :
         llvm::zip_equal(loop.getResults(), loop.getAfterArguments(), exit.getArgs()))
      if (variation[result].isUniform() != variation[argument].isUniform() && !result.use_empty()) {
        targets.push_back(result);
        sources.push_back(forwarded);
      }
    runs.assignAndEndRun(targets, sources);
    return alive ? read(runs.forBlock(), flag) : runs.inBlock(exit.getCondition());
  }

  /// Returns a flag that, once the run has ended, says whether `condition` held in any thread.
  Value vote(Value condition) {
    Location loc = condition.getLoc();
    Value flag = runs.createSlot(condition.getType(), /*perThread=*/false);
    StoreOp::create(runs.forBlock(), loc, createBool(runs.forBlock(), loc, false), flag);
    OpBuilder inside = scf::IfOp::create(runs.forThread(), loc, condition).getThenBodyBuilder();
    StoreOp::create(inside, loc, createBool(inside, loc, true), flag);
    return flag;
  }

  static Value read(OpBuilder &builder, Value flag) {
    return LoadOp::create(builder, flag.getLoc(), builder.getI1Type(), flag);
  }

  [[nodiscard]] bool hasBarrier(Region &region) const {
    return llvm::any_of(region.getOps(), [&](Operation &op) { return cuts.contains(&op); });
  }

  /// Whether a thread might pass by one barrier and still come to another.
  bool canSkipBarrier(Block &block, bool barrierFollows) const {
    for (Operation &op : llvm::reverse(block)) {
      if (!cuts.contains(&op))
        continue;
      bool isLoop = isa<scf::WhileOp>(op);
      auto sides =
          llvm::make_filter_range(op.getRegions(), [&](Region &r) { return hasBarrier(r); });
      if (!sides.empty() && variation.diverges(&op) &&
          (barrierFollows || (!isLoop && llvm::range_size(sides) == 2)))
        return true;
      for (Region &side : sides)
        if (canSkipBarrier(side.front(), barrierFollows || isLoop))
          return true;
      barrierFollows = true;
    }
    return false;
  }

  void startCounting(Location loc) {
    Value zero = arith::ConstantIntOp::create(runs.forBlock(), loc, 0, 32);
    blockCount = runs.createSlot(zero.getType(), /*perThread=*/false);
    threadCount = runs.createSlot(zero.getType(), /*perThread=*/true);
    StoreOp::create(runs.forBlock(), loc, zero, blockCount);
    StoreOp::create(runs.forThread(), loc, zero, threadCount);
  }

  static Value increment(OpBuilder &builder, Location loc, Value counter) {
    Value one = arith::ConstantIntOp::create(builder, loc, 1, 32);
    Value next = arith::AddIOp::create(builder, loc,
                                       LoadOp::create(builder, loc, one.getType(), counter), one);
    StoreOp::create(builder, loc, next, counter);
    return next;
  }

  /// The end of a run is the barrier itself.
  void arrive(Location loc) {
    if (blockCount) {
      Value expected = increment(runs.forBlock(), loc, blockCount);
      OpBuilder &thread = runs.forThread();
      Value behind = arith::CmpIOp::create(thread, loc, arith::CmpIPredicate::ne,
                                           increment(thread, loc, threadCount), expected);
      OpBuilder inside = scf::IfOp::create(thread, loc, behind).getThenBodyBuilder();
      TrapOp::create(inside, loc, "a thread reached this barrier after skipping an earlier one");
    }
    runs.endRun();
  }

  const DenseSet<Operation *> &cuts;
  VariationAnalysis variation;
  ThreadRuns runs;
  /// How many barriers the block, and each thread, has passed; null if they cannot differ.
  Value blockCount;
  Value threadCount;
};

struct SplitBarriersPass final : impl::SplitBarriersPassBase<SplitBarriersPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    DenseSet<Operation *> cuts;
    kernel.walk([&](BarrierOp barrier) {
      for (Operation *op = barrier; op != kernel && cuts.insert(op).second;)
        op = op->getParentOp();
    });
    if (cuts.empty())
      return;

    // One op is one array, wherever it stands.
    Block &body = kernel.front();
    kernel.walk([&](SharedOp shared) { shared->moveBefore(&body, body.begin()); });
    Block &split = kernel.getBody().emplaceBlock();
    for (BlockArgument parameter : body.getArguments())
      split.addArgument(parameter.getType(), parameter.getLoc());
    Splitter(kernel.getBody(), split, cuts).run(body);
    body.dropAllReferences();
    body.erase();
  }
};

} // namespace
} // namespace dcc::cpu
