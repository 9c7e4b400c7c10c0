#include "backends/common/Combine.h"
#include "backends/common/Totals.h"
#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "backends/cpu/threads/Apart.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using Predicate = mlir::arith::CmpIPredicate;

namespace dcc::cpu {
#define GEN_PASS_DEF_PRIVATIZEATOMICSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// A copy of this many elements still fits in the second-level cache.
constexpr int64_t kMaxElements = 16384;

class PrivateCopy {
public:
  PrivateCopy(KernelOp kernel, WorkOp work, Value span, AtomicOp example)
      : b(example.getLoc(), work->getNextNode()), type(example.getType()), size(sizeOf(type)),
        kind(getMergeKind(example)), scope(example.getScope()), data(DataOp::create(b, span)),
        copy(SharedOp::create(b, kMaxElements * size, size, StringAttr())),
        identity(getIdentity(b, kind, type)) {
    Value worthwhile = isWorthwhile(kernel, work, span);
    bytes = arith::SelectOp::create(b, worthwhile, getBytes(b, span), constant(0));
    forEachElement([&](Value offset) { StoreOp::create(b, identity, at(copy, offset)); });
    b.setInsertionPoint(kernel.front().getTerminator());
    forEachElement([&](Value offset) { merge(offset); });
  }

  /// An index outside the copy takes the old way, and so faults if it did before.
  void redirect(AtomicOp update) {
    b.setInsertionPoint(update);
    Value offset = DistanceOp::create(b, update.getAddress(), data);
    auto choice =
        scf::IfOp::create(b, compare(Predicate::ult, offset, bytes), /*withElseRegion=*/true);
    b.setInsertionPointToStart(choice.thenBlock());
    AtomicOp::create(b, update.getKind(), at(copy, offset), update.getValue(), Order::Relaxed,
                     Scope::Block);
    update->moveBefore(choice.elseYield());
  }

private:
  /// The span must be small beside this call's work, and be no other span's memory.
  Value isWorthwhile(KernelOp kernel, WorkOp work, Value span) {
    int64_t threadsInItem = kernel->hasAttr(kBlockwiseAttr) ? 2 * kWarpSize : 1;
    Value items = widen(arith::SubIOp::create(b, work.getEnd(), work.getBegin()));
    Value affordable = arith::MulIOp::create(b, items, constant(threadsInItem * size / 2));
    Value limit = arith::MinSIOp::create(b, affordable, constant(kMaxElements * size));
    Value result = compare(Predicate::sle, getBytes(b, span), limit);
    for (Value other : kernel.getArguments())
      if (other != span && isa<SpanType>(other.getType()))
        result = arith::AndIOp::create(b, result, areApart(b, span, other));
    return result;
  }

  void merge(Value offset) {
    Value total = LoadOp::create(b, type, at(copy, offset));
    b.setInsertionPointToStart(
        scf::IfOp::create(b, compare(Predicate::ne, total, identity)).thenBlock());
    AtomicOp::create(b, kind, at(data, offset), total, Order::Relaxed, scope);
  }

  void forEachElement(function_ref<void(Value offset)> build) {
    Value zero = constant(0);
    auto loop = scf::ForOp::create(b, zero, bytes, constant(size));
    OpBuilder::InsertionGuard resume(b);
    b.setInsertionPointToStart(loop.getBody());
    build(loop.getInductionVar());
  }

  Value at(Value root, Value offset) { return OffsetOp::create(b, root, offset, 1); }
  Value constant(int64_t value) { return arith::ConstantIntOp::create(b, value, 64); }
  Value widen(Value value) { return arith::ExtSIOp::create(b, b.getI64Type(), value); }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return arith::CmpIOp::create(b, predicate, lhs, rhs);
  }

  ImplicitLocOpBuilder b;
  Type type;
  int64_t size;
  AtomicKind kind;
  Scope scope;
  Value data;
  Value copy;
  Value identity;
  /// The size of the copy; zero if this call does without one.
  Value bytes;
};

struct PrivatizeAtomicsPass final : impl::PrivatizeAtomicsPassBase<PrivatizeAtomicsPass> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    auto works = kernel.getOps<WorkOp>();
    if (works.empty() || kernel->hasAttr(kRoundsAttr) || ordersAccesses(kernel))
      return;
    // A copy adds uses of the other spans, so all are judged first.
    SmallVector<std::pair<Value, SmallVector<AtomicOp>>> candidates;
    for (BlockArgument parameter : kernel.getArguments())
      if (isa<SpanType>(parameter.getType()))
        candidates.emplace_back(parameter, getCommutingUpdates(parameter, /*reassociates=*/false));
    for (auto &[span, updates] : candidates) {
      if (updates.empty())
        continue;
      PrivateCopy copy(kernel, *works.begin(), span, updates.front());
      for (AtomicOp update : updates)
        copy.redirect(update);
      ++privatized;
    }
  }
};

} // namespace
} // namespace dcc::cpu
