#include "backends/cpu/threads/Cuts.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace dcc::cpu {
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
class Lockstep {
public:
  Lockstep(Block &body, Block &target, const Cuts &cuts, const VariationAnalysis &variation)
      : cuts(cuts), variation(variation),
        runs(body, target, variation, ThreadRuns::Mode::Lockstep) {}

  void split(Block &block) {
    for (Operation &op : block.without_terminator()) {
      if (!cuts.contains(&op)) {
        runs.copy(op);
      } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
        split(branch);
      } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
        split(loop);
      } else {
        runs.endRun();
      }
    }
  }

private:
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
    auto once = scf::IfOp::create(runs.outsideRun(), branch.getLoc(), condition,
                                  branch.elseBlock() != nullptr);
    for (auto [side, copy] : llvm::zip_equal(branch->getRegions(), once->getRegions()))
      if (!side.empty())
        splitSide(branch, side, copy.front(), nullptr);
  }

  void splitDivergent(scf::IfOp branch) {
    SmallVector<Region *, 2> sides{&branch.getThenRegion()};
    // Threads on their way to return go first, so that a barrier on the other side sees their work.
    if (branch.elseBlock())
      sides.insert(cuts[branch.getThenRegion()].empty() ? sides.end() : sides.begin(),
                   &branch.getElseRegion());
    auto takes = [&](Region *side) -> ThreadRuns::Guard {
      return [&, side](OpBuilder &builder) {
        Value condition = runs.inThread(branch.getCondition());
        return side == &branch.getThenRegion() ? condition : negate(builder, condition);
      };
    };
    auto flags = llvm::map_to_vector(
        sides, [&](Region *side) { return vote(takes(side)(runs.insideRun())); });
    runs.endRun();
    for (auto [side, flag] : llvm::zip_equal(sides, flags)) {
      auto once =
          scf::IfOp::create(runs.outsideRun(), branch.getLoc(), read(runs.outsideRun(), flag));
      splitSide(branch, *side, *once.thenBlock(), takes(side));
    }
  }

  void split(scf::WhileOp loop) {
    Location loc = loop.getLoc();
    shareSlots(loop);
    Value alive;
    ThreadRuns::Guard guard;
    if (variation.diverges(loop)) {
      alive = runs.createSlot(runs.outsideRun().getI1Type(), /*perThread=*/true);
      StoreOp::create(runs.insideRun(), loc, createBool(runs.insideRun(), loc, true), alive);
      guard = [alive](OpBuilder &builder) { return read(builder, alive); };
    }
    runs.assignAndEndRun(loop.getBeforeArguments(), loop.getInits());

    auto once = scf::WhileOp::create(runs.outsideRun(), loc, TypeRange(), ValueRange());
    runs.buildInside(once.getBefore().emplaceBlock(), guard, [&] {
      split(*loop.getBeforeBody());
      Value again = leaveOrContinue(loop, alive);
      scf::ConditionOp::create(runs.outsideRun(), loc, again, ValueRange());
    });
    runs.buildInside(once.getAfter().emplaceBlock(), guard, [&] {
      split(*loop.getAfterBody());
      runs.assignAndEndRun(loop.getBeforeArguments(), loop.getYieldOp().getOperands());
      scf::YieldOp::create(runs.outsideRun(), loc);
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
      StoreOp::create(runs.insideRun(), exit.getLoc(), stays, alive);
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
    return alive ? read(runs.outsideRun(), flag) : runs.inBlock(exit.getCondition());
  }

  /// Returns a flag that, once the run has ended, says whether `condition` held in any thread.
  Value vote(Value condition) {
    Location loc = condition.getLoc();
    Value flag = runs.createSlot(condition.getType(), /*perThread=*/false);
    StoreOp::create(runs.outsideRun(), loc, createBool(runs.outsideRun(), loc, false), flag);
    OpBuilder inside = scf::IfOp::create(runs.insideRun(), loc, condition).getThenBodyBuilder();
    StoreOp::create(inside, loc, createBool(inside, loc, true), flag);
    return flag;
  }

  static Value read(OpBuilder &builder, Value flag) {
    return LoadOp::create(builder, flag.getLoc(), builder.getI1Type(), flag);
  }

  const Cuts &cuts;
  const VariationAnalysis &variation;
  ThreadRuns runs;
};

bool isInLockstep(Block &block, const Cuts &cuts, const VariationAnalysis &variation,
                  bool workFollows) {
  for (Operation &op : llvm::reverse(block)) {
    if (cuts.contains(&op) && op.getNumRegions() != 0) {
      bool isLoop = isa<scf::WhileOp>(op);
      bool waitsOnBothSides =
          !isLoop && !cuts[op.getRegion(0)].empty() && !cuts[op.getRegion(1)].empty();
      if (variation.diverges(&op) && (workFollows || waitsOnBothSides))
        return false;
      for (Region &region : op.getRegions())
        if (!cuts[region].empty() &&
            !isInLockstep(region.front(), cuts, variation, workFollows || isLoop))
          return false;
    }
    workFollows = workFollows || !isMemoryEffectFree(&op);
  }
  return true;
}

} // namespace

bool canRunInLockstep(Block &body, const Cuts &cuts, const VariationAnalysis &variation) {
  return isInLockstep(body, cuts, variation, /*workFollows=*/false);
}

void splitInLockstep(Block &body, Block &target, const Cuts &cuts,
                     const VariationAnalysis &variation) {
  Lockstep(body, target, cuts, variation).split(body);
}

} // namespace dcc::cpu
