#include "backends/specialize/Legality.h"
#include "backends/specialize/Passes.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_DROPBARRIERSPASS
#include "backends/specialize/Passes.h.inc"

namespace {

/// What the ops between two barriers do to memory that other threads can see.
struct Phase {
  llvm::SmallSetVector<Value, 4> read, written;
  /// It prints, traps, or goes on into code around its block.
  bool isOpen = false;

  void add(Operation *outer) {
    outer->walk([&](Operation *op) {
      isOpen |= isa<PrintOp, TrapOp>(op);
      if (Value address = getAccessedAddress(op))
        for (Value root : getRoots(address))
          if (!root.getDefiningOp<LocalOp>())
            (isa<LoadOp>(op) ? read : written).insert(root);
    });
  }

  void add(const Phase &next) {
    read.insert_range(next.read);
    written.insert_range(next.written);
    isOpen |= next.isOpen;
  }

  [[nodiscard]] bool isEmpty() const { return !isOpen && read.empty() && written.empty(); }

  [[nodiscard]] bool changesWhatIsUsedIn(const Phase &other) const {
    return llvm::any_of(written, [&](Value root) {
      auto overlaps = [&](Value used) { return mayOverlap(root, used); };
      return llvm::any_of(other.read, overlaps) || llvm::any_of(other.written, overlaps);
    });
  }

  [[nodiscard]] bool mustPrecede(const Phase &next) const {
    return !isEmpty() && !next.isEmpty() &&
           (isOpen || next.isOpen || changesWhatIsUsedIn(next) || next.changesWhatIsUsedIn(*this));
  }
};

struct DropBarriersPass final : impl::DropBarriersPassBase<DropBarriersPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    // The order of narrower barriers and of warp operations can depend on a block's barriers.
    bool hasOthers = anyOp(kernel, [](Operation *op) {
      auto barrier = dyn_cast<BarrierOp>(op);
      bool isOther = isBarrier(op) && (!barrier || barrier.getScope() != Scope::Block);
      return isOther || isWarpOp(op);
    });
    if (hasOthers || !KernelFacts::of(kernel).needsBlock || !isIndependent(kernel))
      return;
    kernel.walk([&](Block *block) { visit(*block, block != &kernel.front()); });
  }

  void visit(Block &block, bool isNested) {
    Phase before{.read = {}, .written = {}, .isOpen = isNested}, after;
    Operation *last = nullptr;
    auto endPhase = [&] {
      if (last && before.mustPrecede(after)) {
        before = after;
      } else {
        before.add(after);
        if (last) {
          last->erase();
          ++dropped;
        }
      }
      after = {};
    };
    for (Operation &op : block) {
      if (!isBarrier(&op)) {
        after.add(&op);
        continue;
      }
      endPhase();
      last = &op;
    }
    after.isOpen |= isNested;
    endPhase();
  }
};

} // namespace
} // namespace dcc::specialize
