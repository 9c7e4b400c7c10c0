#include "backends/common/Combine.h"
#include "backends/common/Totals.h"
#include "backends/specialize/Legality.h"
#include "backends/specialize/Loops.h"
#include "backends/specialize/Passes.h"
#include "backends/specialize/Version.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_PRIVATIZEATOMICSPASS
#include "backends/specialize/Passes.h.inc"

namespace {

using Predicate = arith::CmpIPredicate;

/// For all copies together. It leaves room for four blocks on any multiprocessor.
constexpr int64_t kSharedBytes = int64_t{16} << 10;

class BlockCopy {
public:
  /// Builds the copy at the insertion point of `b`.
  BlockCopy(ThreadBuilder b, Value span, AtomicOp example, int64_t room)
      : type(example.getType()), size(sizeOf(type)), kind(getMergeKind(example)),
        data(DataOp::create(b, span)), copy(SharedOp::create(b, room, size, StringAttr())),
        identity(getIdentity(b, kind, type)) {
    Value length = SizeOp::create(b, span);
    count = b.select(b.compare(Predicate::sle, length, room / size), length, b.i32(0));
    StoreOp::create(b, identity, at(b, copy, enterElements(b)));
  }

  void redirect(AtomicOp update) {
    ThreadBuilder b(update);
    auto choice = scf::IfOp::create(b, b.equal(count, 0), /*withElseRegion=*/true);
    update->moveBefore(choice.thenYield());
    b.setInsertionPointToStart(choice.elseBlock());
    AtomicOp::create(b, update.getKind(), rebase(b, update.getAddress(), copy), update.getValue(),
                     Order::Relaxed, Scope::Block);
  }

  void merge(ThreadBuilder b) {
    Value index = enterElements(b);
    Value total = LoadOp::create(b, type, at(b, copy, index));
    auto bitsOf = [&](Value value) {
      return b.createOrFold<arith::BitcastOp>(b.getIntegerType(8 * size), value);
    };
    Value bits = bitsOf(total);
    b.when(b.compare(Predicate::ne, bits, bitsOf(identity)), [&] {
      AtomicOp::create(b, kind, at(b, data, index), total, Order::Relaxed, Scope::Grid);
    });
  }

private:
  Value enterElements(ThreadBuilder &b) const {
    Value first = b.getThreadNumber();
    return enterLoop(b, first, count, b.getVolume<BlockDimOp>());
  }

  Value at(ThreadBuilder &b, Value root, Value index) const {
    return OffsetOp::create(b, root, index, size);
  }

  Type type;
  int64_t size;
  AtomicKind kind;
  Value data;
  Value copy;
  Value identity;
  /// The elements in the copy; zero if the span is too long to have one.
  Value count;
};

struct PrivatizeAtomicsPass final : impl::PrivatizeAtomicsPassBase<PrivatizeAtomicsPass> {
  using Base::Base;

  /// In a version, only threads that loop do enough work to pay for a copy.
  bool isWanted() {
    KernelOp kernel = getOperation();
    std::optional<Version> version = Version::of(kernel);
    return (!version || version->coarsening.strides) && !anyOp(kernel, isBarrier) &&
           mayUseBlock(kernel) && isIndependent(kernel);
  }

  void runOnOperation() override {
    constexpr size_t kMaxCopies = 16;
    KernelOp kernel = getOperation();
    SmallVector<std::pair<Value, SmallVector<AtomicOp>>> totals;
    for (BlockArgument span : kernel.getArguments())
      if (isa<SpanType>(span.getType()) && totals.size() < kMaxCopies)
        if (SmallVector<AtomicOp> updates = getCommutingUpdates(span, reassociates);
            !updates.empty())
          totals.emplace_back(span, updates);
    if (totals.empty() || !isWanted())
      return;

    ThreadBuilder start(&kernel.front().front()), end(kernel.front().getTerminator());
    auto scope = ScopeAttr::get(&getContext(), Scope::Block);
    BarrierOp::create(end, scope);
    for (auto &[span, updates] : totals) {
      BlockCopy copy(start, span, updates.front(),
                     kSharedBytes / static_cast<int64_t>(llvm::bit_ceil(totals.size())));
      for (AtomicOp update : updates)
        copy.redirect(update);
      copy.merge(end);
    }
    BarrierOp::create(start, scope);
    privatized += totals.size();
  }
};

} // namespace
} // namespace dcc::specialize
