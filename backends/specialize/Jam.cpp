#include "backends/specialize/Jam.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Address.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::specialize {

static bool isIndex(Operation *op, Axis axis) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<ThreadIdOp, BlockIdOp>([&](auto index) { return index.getAxis() == axis; })
      .Default(false);
}

Copies::Copies(Region &region, Axis axis) : region(region) {
  do {
    variation.emplace(region, [this, axis](Operation *op) -> std::optional<Variation> {
      if (ownArrays.contains(op))
        return Variation::varying();
      return isIndex(op, axis) ? std::optional(Variation::index()) : std::nullopt;
    });
  } while (findOwnArrays());
}

bool Copies::partAt(Operation *op) const {
  return isa<scf::IfOp, scf::WhileOp>(op) && variation->diverges(op);
}

bool Copies::haveParted(Operation *op) const {
  for (; op->getParentRegion() != &region; op = op->getParentOp())
    if (partAt(op->getParentOp()))
      return true;
  return false;
}

bool Copies::findOwnArrays() {
  size_t known = ownArrays.size();
  bool mayBeAny = false;
  region.walk([&](Operation *op) {
    if (!isa<StoreOp, AtomicOp, CompareExchangeOp>(op))
      return;
    if (isa<StoreOp>(op) && !haveParted(op) &&
        llvm::all_of(op->getOperands(), [&](Value v) { return (*this)[v].isUniform(); }))
      return;
    for (Value root : getRoots(getAccessedAddress(op))) {
      mayBeAny |= !isRoot(root);
      if (auto array = root.getDefiningOp<SharedOp>())
        ownArrays.insert(array);
    }
  });
  if (mayBeAny)
    region.walk([&](SharedOp array) { ownArrays.insert(array); });
  return ownArrays.size() != known;
}

namespace {

class Jammer {
public:
  Jammer(Region &region, Axis axis, ValueRange indices)
      : copies(region, axis), axis(axis), indices(indices), mappings(indices.size()),
        b(region.front().getTerminator()) {}

  void add(Operation *op) {
    if (isIndex(op, axis))
      return bind(op->getResults(), indices);
    if (op->getNumRegions() != 0 && !copies.partAt(op))
      return isa<scf::IfOp>(op) ? addBranch(cast<scf::IfOp>(op)) : addLoop(cast<scf::WhileOp>(op));
    if (isShared(op))
      return bind(op->getResults(), b.clone(*op, mappings.front())->getResults());
    for (IRMapping &mapping : mappings)
      b.clone(*op, mapping);
  }

private:
  bool isUniform(Value value) const { return copies[value].isUniform(); }

  /// Whether running `op` once serves every copy.
  bool isShared(Operation *op) const {
    auto areUniform = [&](ValueRange values) {
      return llvm::all_of(values, [&](Value value) { return isUniform(value); });
    };
    if (isa<StoreOp>(op) || isBarrier(op))
      return areUniform(op->getOperands());
    return op->getNumRegions() == 0 && op->getNumResults() != 0 && areUniform(op->getResults());
  }

  /// `values` as they are passed to `receivers`: once if the receiver is uniform, else each copy.
  SmallVector<Value> spread(ValueRange values, ValueRange receivers) const {
    SmallVector<Value> all;
    for (auto [value, receiver] : llvm::zip_equal(values, receivers))
      for (size_t copy = 0; copy < countOf(receiver); ++copy)
        all.push_back(mappings[copy].lookupOrDefault(value));
    return all;
  }

  SmallVector<Type> spreadTypes(ValueRange receivers) const {
    SmallVector<Type> types;
    for (Value receiver : receivers)
      types.append(countOf(receiver), receiver.getType());
    return types;
  }

  /// The reverse of `spread`.
  void bind(ValueRange receivers, ValueRange all) {
    for (Value receiver : receivers) {
      for (auto [copy, mapping] : llvm::enumerate(mappings))
        mapping.map(receiver, all[isUniform(receiver) ? 0 : copy]);
      all = all.drop_front(countOf(receiver));
    }
  }

  size_t countOf(Value value) const { return isUniform(value) ? 1 : mappings.size(); }

  void addBlock(Block &block, Region &target) {
    SmallVector<Type> types = spreadTypes(block.getArguments());
    Block *copy = b.createBlock(&target, {}, types, SmallVector(types.size(), target.getLoc()));
    bind(block.getArguments(), copy->getArguments());
    for (Operation &op : block.without_terminator())
      add(&op);
  }

  void addBranch(scf::IfOp branch) {
    auto copy = scf::IfOp::create(b, branch.getLoc(), spreadTypes(branch.getResults()),
                                  mappings.front().lookupOrDefault(branch.getCondition()),
                                  /*addThenBlock=*/false, /*addElseBlock=*/false);
    for (auto [side, target] : llvm::zip_equal(branch->getRegions(), copy->getRegions())) {
      if (side.empty())
        continue;
      addBlock(side.front(), target);
      scf::YieldOp::create(
          b, branch.getLoc(),
          spread(side.front().getTerminator()->getOperands(), branch.getResults()));
    }
    b.setInsertionPointAfter(copy);
    bind(branch.getResults(), copy.getResults());
  }

  void addLoop(scf::WhileOp loop) {
    auto copy = scf::WhileOp::create(b, loop.getLoc(), spreadTypes(loop.getResults()),
                                     spread(loop.getInits(), loop.getBeforeArguments()));
    addBlock(*loop.getBeforeBody(), copy.getBefore());
    scf::ConditionOp test = loop.getConditionOp();
    scf::ConditionOp::create(b, test.getLoc(),
                             mappings.front().lookupOrDefault(test.getCondition()),
                             spread(test.getArgs(), loop.getResults()));
    addBlock(*loop.getAfterBody(), copy.getAfter());
    scf::YieldOp::create(b, loop.getLoc(),
                         spread(loop.getYieldOp().getOperands(), loop.getBeforeArguments()));
    b.setInsertionPointAfter(copy);
    bind(loop.getResults(), copy.getResults());
  }

  Copies copies;
  Axis axis;
  ValueRange indices;
  SmallVector<IRMapping, 0> mappings;
  OpBuilder b;
};

} // namespace

void jam(Region &region, Axis axis, ValueRange indices) {
  // A branch at which the copies part is cloned whole, so it must take its indices from outside.
  SmallVector<Operation *> nested;
  region.walk([&](Operation *op) {
    if (isIndex(op, axis) && op->getParentRegion() != &region)
      nested.push_back(op);
  });
  for (Operation *index : nested)
    index->moveBefore(&region.front().front());
  auto originals = llvm::to_vector(llvm::make_pointer_range(region.front().without_terminator()));
  Jammer jammer(region, axis, indices);
  for (Operation *op : originals)
    jammer.add(op);
  for (Operation *op : llvm::reverse(originals))
    op->erase();
}

} // namespace dcc::specialize
