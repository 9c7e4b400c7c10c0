#include "backends/cpu/dialect/Ops.h"
#include "backends/cpu/sanitize/Bounds.h"
#include "backends/cpu/sanitize/Events.h"
#include "backends/cpu/sanitize/Intervals.h"
#include "backends/cpu/sanitize/Passes.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Speculation.h"
#include "passes/analysis/Waiting.h"
#include "passes/analysis/Walk.h"

using namespace mlir;
using Predicate = mlir::arith::CmpIPredicate;

namespace dcc::sanitize {
#define GEN_PASS_DEF_INSTRUMENTPASS
#include "backends/cpu/sanitize/Passes.h.inc"

namespace {

abi::Access accessOf(ProbeOp probe) { return abi::Access{probe.getAccess()}; }

/// Under `release_acquire` or `sequential`, every access that threads share is atomic.
void applyConsistency(KernelOp kernel, ArrayRef<ProbeOp> probes) {
  if (kernel.getConsistency().value_or(Consistency::Relaxed) == Consistency::Relaxed)
    return;
  for (ProbeOp probe : probes)
    if (abi::Access access = accessOf(probe); !isAtomic(access))
      probe.setAccess(static_cast<uint32_t>(writes(access) ? abi::Access::AtomicWrite
                                                           : abi::Access::AtomicRead));
}

bool hasFences(KernelOp kernel, ArrayRef<ProbeOp> probes) {
  return llvm::any_of(probes, [](ProbeOp probe) { return !isAtomic(accessOf(probe)); }) &&
         (llvm::any_of(probes, [](ProbeOp probe) { return probe.getFenced(); }) ||
          containsOp<FenceOp>(kernel));
}

/// A spin on a plain load is a race, which shows only if the writer gets to run. As an ordered
/// load, it gives the other threads turns.
void letPlainSpinsYield(KernelOp kernel) {
  DenseSet<Operation *> plain;
  kernel.walk([&](LoadOp load) {
    Value root = getUniqueRoot(load.getAddress());
    if (load.getOrder() || !root || !isa<DataOp, SharedOp, DynamicSharedOp>(root.getDefiningOp()))
      return;
    plain.insert(load);
    load.setOrder(Order::Relaxed);
    load.setScope(Scope::Grid);
  });
  for (const WaitingLoop &waiting : findWaitingLoops(kernel)) {
    if (waiting.progress.empty() && !anyOp(waiting.loop, isBarrier))
      for (Operation *read : waiting.reads)
        plain.erase(read);
  }
  for (Operation *load : plain) {
    cast<LoadOp>(load).removeOrderAttr();
    cast<LoadOp>(load).removeScopeAttr();
  }
}

/// LLVM fuses a product with a sum only within a basic block, and a check would come between them.
void keepProductsWithTheirUsers(KernelOp kernel) {
  SmallVector<Operation *> products;
  kernel.walk([&](Operation *op) {
    if (isa<arith::MulFOp, arith::NegFOp>(op) && op->hasOneUse() &&
        op->user_begin()->getBlock() == op->getBlock())
      products.push_back(op);
  });
  for (Operation *op : llvm::reverse(products))
    op->moveBefore(*op->user_begin());
}

bool isOwnElement(ProbeOp probe) {
  AddressForm form = AddressForm::of(probe.getAddress());
  auto data = form.base.getDefiningOp<DataOp>();
  if (!data || form.terms.size() != 1)
    return false;
  auto [index, scale] = form.terms.front();
  auto thread = index.getDefiningOp<ThreadIdOp>();
  return thread && thread.getAxis() == Axis::X &&
         scale == sizeOf(data.getSpan().getType().getElement()) && form.bytes >= 0 &&
         form.bytes + probe.getBytes() <= scale;
}

/// The bits of a number, as an `i64`.
Value getBits(ThreadBuilder &b, Value value) {
  if (!value)
    return b.constant(b.getI64Type(), 0);
  Type bits = b.getIntegerType(value.getType().getIntOrFloatBitWidth());
  value = b.createOrFold<arith::BitcastOp>(bits, value);
  return bits.isInteger(64) ? value : b.createOrFold<arith::ExtUIOp>(b.getI64Type(), value);
}

class ProbeLowering {
public:
  ProbeLowering(KernelOp kernel, Table &table)
      : table(table), intervals(kernel, table), tracker(kernel, table) {}

  void lower(ArrayRef<ProbeOp> probes) {
    for (ProbeOp probe : probes) {
      ThreadBuilder b(probe);
      checkBounds(b, probe);
      for (uint32_t root : table.getSharedRoots(probe.getAddress())) {
        table.roots[root].isOwned &= isOwnElement(probe);
        reportAccess(b, probe, root);
      }
    }
    for (ProbeOp probe : probes)
      probe.erase();
    tracker.growLocals();
  }

private:
  static abi::Site describe(ProbeOp probe, abi::Event event, uint32_t root) {
    abi::Site site = makeSite(event);
    site.access = accessOf(probe);
    site.root = root;
    site.bytes = probe.getBytes();
    site.elementBytes = probe.getElementBytes();
    site.isFenced = probe.getFenced();
    return site;
  }

  void checkBounds(ThreadBuilder &b, ProbeOp probe) {
    Value outside = tracker.isOutside(b, probe.getAddress(), probe.getBytes());
    SmallVector<Value, 2> subscript(probe.getSubscript());
    // For a whole span, the two tests are one.
    if (auto test = outside.getDefiningOp<arith::CmpIOp>(); test && !subscript.empty() &&
                                                            test.getLhs() == subscript[0] &&
                                                            isSame(test.getRhs(), subscript[1]))
      subscript.clear();
    if (!subscript.empty()) {
      Value length = b.apply<arith::MaxSIOp>(subscript[1], 0);
      outside = b.bitOr(outside, b.compare(Predicate::uge, subscript[0], length));
    }
    b.when(outside, [&] {
      b.getBlock()->getParentOp()->setAttr(cpu::kUnlikelyAttr, b.getUnitAttr());
      Bounds bounds = tracker.get(b, probe.getAddress());
      SmallVector<Value> columns{bounds.root, bounds.offset, bounds.rootBytes};
      columns.append(subscript);
      addEvent(b, table, describe(probe, abi::Event::OutOfBounds, 0), columns);
    });
  }

  static bool isSame(Value lhs, Value rhs) {
    return isa_and_present<SizeOp, arith::ConstantOp>(lhs.getDefiningOp()) && rhs.getDefiningOp() &&
           OperationEquivalence::isEquivalentTo(lhs.getDefiningOp(), rhs.getDefiningOp(),
                                                OperationEquivalence::exactValueMatch, nullptr,
                                                OperationEquivalence::IgnoreLocations);
  }

  void reportAccess(ThreadBuilder &b, ProbeOp probe, uint32_t root) {
    bool isSpan = table.roots[root].memory == abi::Memory::Span;
    bool synchronises = table.header.hasFences && isAtomic(accessOf(probe));
    bool isOrdered = !isSpan && !synchronises && !intervals.canRace(probe, root);

    Value reports = b.boolean(true);
    if (isOrdered)
      reports = b.compare(Predicate::ne, loadState(b, root), getGroup(b, table));
    else if (isSpan && !synchronises)
      reports = b.compare(Predicate::ne, loadState(b, root), abi::kUnwatched);
    if (!getUniqueRoot(probe.getAddress()))
      reports = b.bitAnd(reports, b.equal(tracker.get(b, probe.getAddress()).root, int64_t{root}));

    b.when(reports, [&] {
      SmallVector<Value, 2> columns{tracker.get(b, probe.getAddress()).offset};
      if (accessOf(probe) == abi::Access::Write)
        columns.push_back(getBits(b, probe.getValue()));
      abi::Event event = isOrdered ? abi::Event::OrderedAccess : abi::Event::Access;
      addEvent(b, table, describe(probe, event, root), columns);
    });
  }

  static Value loadState(ThreadBuilder &b, uint32_t root) {
    Value offset = b.i32(static_cast<int64_t>(sizeof(abi::Link) + root * sizeof(int64_t)));
    return LoadOp::create(b, b.getI64Type(), OffsetOp::create(b, LinkOp::create(b), offset, 1));
  }

  Table &table;
  Intervals intervals;
  BoundsTracker tracker;
};

struct InstrumentPass final : impl::InstrumentPassBase<InstrumentPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    SmallVector<ProbeOp> probes;
    kernel.walk([&](ProbeOp probe) { probes.push_back(probe); });
    applyConsistency(kernel, probes);
    // An index that overflows must still be tested.
    kernel.walk(dropOverflowFlags);
    letPlainSpinsYield(kernel);

    Table table(kernel);
    table.header.groupsAreBlocks = KernelFacts::of(kernel).needsBlock;
    table.header.hasFences = hasFences(kernel, probes);
    // Events read every axis, which must not change the block that the code is tuned for.
    kernel.setBlockSize(ArrayRef<int32_t>(getLikelyBlock(kernel)));

    addBarrierEvents(kernel, table);
    kernel.walk([](ReturnedOp mark) { mark.erase(); });
    if (table.header.hasFences)
      kernel.walk([&](FenceOp fence) {
        ThreadBuilder b(fence);
        addEvent(b, table, makeSite(abi::Event::Fence));
      });
    ProbeLowering(kernel, table).lower(probes);
    keepProductsWithTheirUsers(kernel);
    kernel->setAttr(kTableAttr, StringAttr::get(&getContext(), table.encode()));
  }
};

} // namespace
} // namespace dcc::sanitize
