#include "passes/fusion/JoinLoops.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "passes/analysis/range/Loops.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace dcc {
namespace {

/// The bytes that one trip uses, from `start` up to `end`. The next trip's are elsewhere.
struct Footprint {
  /// It has no base, and its first term, which is the counter's, has no index.
  AddressForm start;
  int64_t end;

  static std::optional<Footprint> of(Operation *access, const CountedLoop &counted) {
    AddressForm form = AddressForm::expanded(getAccessedAddress(access));
    auto isFixed = [&](const AddressForm::Term &term) { return !counted.contains(term.index); };
    auto *moving = llvm::find_if_not(form.terms, isFixed);
    if (!isRoot(form.base) || moving == form.terms.end() ||
        stripCasts(moving->index) != counted.counter)
      return std::nullopt;
    std::iter_swap(moving, form.terms.begin());
    form.base = form.terms.front().index = {};
    Footprint footprint{form, form.bytes + sizeOf(getAccessedType(access))};
    return llvm::all_of(llvm::drop_begin(form.terms), isFixed) ? unite(footprint, footprint)
                                                               : std::nullopt;
  }

  static std::optional<Footprint> unite(std::optional<Footprint> lhs,
                                        const std::optional<Footprint> &rhs) {
    if (!lhs || !rhs || !lhs->start.bytesFrom(rhs->start))
      return std::nullopt;
    lhs->start.bytes = std::min(lhs->start.bytes, rhs->start.bytes);
    lhs->end = std::max(lhs->end, rhs->end);
    bool fits = lhs->end - lhs->start.bytes <= std::abs(lhs->start.terms.front().scale);
    return fits ? lhs : std::nullopt;
  }
};

struct Use {
  bool writes;
  /// Nothing if two trips may meet.
  std::optional<Footprint> footprint;
};

/// By root.
using Uses = llvm::MapVector<Value, Use>;

void add(Uses &uses, Value root, const Use &use) {
  Use &known = uses.try_emplace(root, use).first->second;
  known = {known.writes || use.writes, Footprint::unite(known.footprint, use.footprint)};
}

/// Nothing if the loop has an effect whose order another thread, or the user, could see.
std::optional<Uses> findUses(const CountedLoop &counted) {
  Uses uses;
  bool isOrdered = anyOp(counted.loop, [&](Operation *op) {
    Value address = getAccessedAddress(op);
    if (!address)
      return op->getNumRegions() == 0 && !isa<LocalOp>(op) && !isMemoryEffectFree(op);
    Value root = getUniqueRoot(address);
    if (root)
      add(uses, root, {!isa<LoadOp>(op), Footprint::of(op, counted)});
    return !root || getOrder(op) > Order::Relaxed;
  });
  return isOrdered ? std::nullopt : std::optional(uses);
}

using SpanPairs = SmallVector<std::pair<Value, Value>>;

/// Loops that can become one.
class Run {
public:
  /// Adds the spans that must then be apart to `apart`.
  bool tryAdd(const CountedLoop &next, const Uses &nextUses, SpanPairs &apart) {
    if (!llvm::all_of(loops, [&](const CountedLoop &loop) { return canRunBeside(loop, next); }))
      return false;
    SpanPairs needed;
    for (const auto &[root, use] : uses)
      for (const auto &[nextRoot, nextUse] : nextUses) {
        if (!(use.writes || nextUse.writes) || !mayOverlap(root, nextRoot) ||
            Footprint::unite(use.footprint, nextUse.footprint))
          continue;
        auto data = root.getDefiningOp<DataOp>(), nextData = nextRoot.getDefiningOp<DataOp>();
        if (!data || data.getSpan() == nextData.getSpan())
          return false;
        needed.emplace_back(data.getSpan(), nextData.getSpan());
      }
    auto isUsed = [&](Value root) { return root.getDefiningOp<DataOp>() && uses.contains(root); };
    if (!loops.empty() && llvm::none_of(llvm::make_first_range(nextUses), isUsed))
      return false;
    apart.append(needed);
    loops.push_back(next);
    for (const auto &[root, use] : nextUses)
      add(uses, root, use);
    return true;
  }

  SmallVector<CountedLoop> loops;

private:
  static bool canRunBeside(const CountedLoop &earlier, const CountedLoop &next) {
    return earlier.start == next.start && earlier.step == next.step &&
           llvm::all_of(earlier.loop->getUsers(), [&](Operation *user) {
             return next.loop->isBeforeInBlock(next.loop->getBlock()->findAncestorOpInBlock(*user));
           });
  }

  Uses uses;
};

/// Moves a block's ops to `b`, and returns the operands of its terminator.
SmallVector<Value> moveBlock(OpBuilder &b, Block &block, ValueRange arguments) {
  for (auto [argument, value] : llvm::zip_equal(block.getArguments(), arguments))
    argument.replaceAllUsesWith(value);
  b.getBlock()->getOperations().splice(b.getInsertionPoint(), block.getOperations(), block.begin(),
                                       block.getTerminator()->getIterator());
  return block.getTerminator()->getOperands();
}

/// The new loop carries a counter for the bodies, and all that each loop did. One that has ended
/// keeps its values, so its test stays false.
void join(MutableArrayRef<CountedLoop> loops) {
  const CountedLoop &last = loops.back();
  bool endTogether = llvm::all_of(loops, [&](const CountedLoop &counted) {
    return counted.bound == last.bound && counted.predicate == last.predicate;
  });
  ImplicitLocOpBuilder b(last.loop->getLoc(), last.loop);
  SmallVector<Value> inits = {last.start};
  SmallVector<Type> types = {last.start.getType()};
  for (CountedLoop &counted : loops) {
    llvm::append_range(inits, counted.loop.getInits());
    llvm::append_range(types, counted.loop.getInits().getTypes());
    llvm::append_range(types, counted.loop.getConditionOp().getOperandTypes());
  }
  auto take = [](ValueRange &values, size_t count) {
    return std::exchange(values, values.drop_front(count)).take_front(count);
  };

  auto buildTests = [&](OpBuilder &, Location, ValueRange carried) {
    SmallVector<Value> forwarded = take(carried, 1);
    Value again;
    for (CountedLoop &counted : loops) {
      ValueRange own = take(carried, counted.loop.getInits().size());
      SmallVector<Value> tested = moveBlock(b, *counted.loop.getBeforeBody(), own);
      if (!again || !endTogether)
        again = again ? arith::OrIOp::create(b, again, tested.front()) : tested.front();
      llvm::append_range(forwarded, own);
      forwarded.append(tested);
    }
    scf::ConditionOp::create(b, again, forwarded);
  };
  auto buildBodies = [&](OpBuilder &, Location, ValueRange forwarded) {
    Value counter = take(forwarded, 1).front();
    SmallVector<Value> next = {last.step.isSubtracted
                                   ? Value(arith::SubIOp::create(b, counter, last.step.amount))
                                   : Value(arith::AddIOp::create(b, counter, last.step.amount))};
    for (CountedLoop &counted : loops) {
      ValueRange own = take(forwarded, counted.loop.getInits().size());
      Value runs = take(forwarded, 1).front();
      ValueRange arguments = take(forwarded, counted.loop.getNumResults());
      counted.counter.replaceAllUsesWith(counter);
      auto runBody = [&] { return moveBlock(b, *counted.loop.getAfterBody(), arguments); };
      if (endTogether) {
        next.append(runBody());
        continue;
      }
      auto branch = scf::IfOp::create(
          b, runs, [&](OpBuilder &, Location) { scf::YieldOp::create(b, runBody()); },
          [&](OpBuilder &, Location) { scf::YieldOp::create(b, own); });
      llvm::append_range(next, branch.getResults());
    }
    scf::YieldOp::create(b, next);
  };

  ValueRange results =
      scf::WhileOp::create(b, types, inits, buildTests, buildBodies).getResults().drop_front();
  for (CountedLoop &counted : loops) {
    take(results, counted.loop.getInits().size() + 1);
    counted.loop.replaceAllUsesWith(take(results, counted.loop.getNumResults()));
    counted.loop.erase();
  }
}

} // namespace

SpanPairs joinLoops(KernelOp kernel) {
  SpanPairs apart;
  kernel.walk([&](Block *block) {
    Run run;
    auto finish = [&] {
      if (Run ended = std::exchange(run, {}); ended.loops.size() > 1)
        join(ended.loops);
    };
    for (Operation &op : *block) {
      if (op.getNumRegions() == 0 && isMemoryEffectFree(&op))
        continue;
      std::optional<CountedLoop> counted = CountedLoop::match(&op);
      std::optional<Uses> uses = counted ? findUses(*counted) : std::nullopt;
      if (uses && run.tryAdd(*counted, *uses, apart))
        continue;
      finish();
      if (uses)
        run.tryAdd(*counted, *uses, apart);
    }
    finish();
  });
  return apart;
}

} // namespace dcc
