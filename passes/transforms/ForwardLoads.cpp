#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/Passes.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_FORWARDLOADSPASS
#include "passes/Passes.h.inc"

namespace {

/// The values that memory is known to hold at one point.
class KnownMemory {
public:
  Value lookup(const AddressForm &address, Type type) const {
    for (const Fact &fact : facts)
      if (fact.value.getType() == type && address.bytesFrom(fact.address) == 0)
        return fact.value;
    return {};
  }

  void learn(AddressForm address, Value value) {
    // A bound keeps the pass linear in the kernel's length.
    constexpr size_t kMaxFacts = 32;
    if (facts.size() == kMaxFacts)
      facts.erase(facts.begin());
    facts.push_back({std::move(address), value});
  }

  /// Drops whatever `op`, or an op inside it, can change.
  void forgetWrittenBy(Operation *op) {
    op->walk([&](Operation *inner) {
      if (auto store = dyn_cast<StoreOp>(inner); store && !store.getOrder())
        forget(AddressForm::expanded(store.getAddress()), sizeOf(store.getValue().getType()));
      else if (!inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
               mightHaveEffect<MemoryEffects::Write>(inner))
        facts.clear();
      return facts.empty() ? WalkResult::interrupt() : WalkResult::advance();
    });
  }

private:
  struct Fact {
    AddressForm address;
    Value value;
  };

  void forget(const AddressForm &written, int64_t size) {
    llvm::erase_if(facts, [&](const Fact &fact) {
      if (std::optional<int64_t> gap = written.bytesFrom(fact.address))
        return *gap > -size && *gap < sizeOf(fact.value.getType());
      return mayOverlap(written.base, fact.address.base);
    });
  }

  SmallVector<Fact, 0> facts;
};

struct ForwardLoadsPass final : impl::ForwardLoadsPassBase<ForwardLoadsPass> {
  void runOnOperation() override { visitRegions(getOperation(), {}); }

  void visitRegions(Operation *op, const KnownMemory &known) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        visit(block, block.isEntryBlock() ? known : KnownMemory());
  }

  void visit(Block &block, KnownMemory known) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto load = dyn_cast<LoadOp>(op); load && !load.getOrder()) {
        visit(load, known);
        continue;
      }
      // A branch starts from what is known now; a loop, from what all its iterations leave alone.
      if (isa<scf::IfOp>(op))
        visitRegions(&op, known);
      known.forgetWrittenBy(&op);
      if (!isa<scf::IfOp>(op))
        visitRegions(&op, isa<scf::WhileOp>(op) ? known : KnownMemory());
      if (auto store = dyn_cast<StoreOp>(op); store && !store.getOrder())
        known.learn(AddressForm::expanded(store.getAddress()), store.getValue());
    }
  }

  void visit(LoadOp load, KnownMemory &known) {
    AddressForm address = AddressForm::expanded(load.getAddress());
    Value value = known.lookup(address, load.getType());
    if (!value)
      return known.learn(std::move(address), load);
    load.replaceAllUsesWith(value);
    load.erase();
    ++forwarded;
  }
};

} // namespace
} // namespace dcc
