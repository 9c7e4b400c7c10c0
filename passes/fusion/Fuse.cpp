#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "passes/Passes.h"
#include "passes/Pipeline.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/fusion/Join.h"
#include "passes/fusion/JoinLoops.h"
#include "passes/fusion/Ownership.h"
#include "passes/transforms/ThreadIds.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_FUSEPASS
#include "passes/Passes.h.inc"

namespace {

using Accesses = SmallVector<Operation *>;

/// A pointer that was loaded from memory may be into any span.
Accesses findAccesses(KernelOp kernel, Value span) {
  Accesses accesses;
  kernel.walk([&](Operation *op) {
    Value address = getAccessedAddress(op);
    if (address && llvm::any_of(getRoots(address), [&](Value root) {
          auto data = root.getDefiningOp<DataOp>();
          return data ? data.getSpan() == span : !isRoot(root);
        }))
      accesses.push_back(op);
  });
  return accesses;
}

/// The body of the loop whose counter is in the address; else null.
Block *getTrip(Operation *access) {
  for (AddressForm::Term term : AddressForm::expanded(getAccessedAddress(access)).terms)
    if (auto counter = dyn_cast<BlockArgument>(stripCasts(term.index));
        counter && isa<scf::WhileOp>(counter.getOwner()->getParentOp()))
      return counter.getOwner();
  return nullptr;
}

/// A span of the fused kernel.
struct Span {
  BlockArgument parameter;
  StringRef name;
  Accesses accesses;
  /// The stages that use it, and those that write it.
  SmallVector<size_t> users = {}, writers = {};
  bool isTemporary = false;

  /// Whether a stage writes this span, and another uses `other`.
  [[nodiscard]] bool feeds(const Span &other) const {
    return llvm::any_of(writers, [&](size_t writer) {
      return llvm::any_of(other.users, [&](size_t user) { return user != writer; });
    });
  }
};

class Fuser {
public:
  Fuser(const Fusion &fusion, ArrayRef<KernelOp> stages, KernelOp fused)
      : fusion(fusion), fused(fused), b(fused.getLoc(), &fused.front().front()) {
    for (BlockArgument parameter : fused.getArguments()) {
      if (!isa<SpanType>(parameter.getType()))
        continue;
      Span span = {parameter, fused.getParameterName(parameter.getArgNumber()),
                   findAccesses(fused, parameter)};
      span.isTemporary = llvm::is_contained(fusion.temporaries, span.name);
      for (auto [index, stage] : llvm::enumerate(stages)) {
        Value own = findParameter(stage, span.name);
        Accesses accesses = own ? findAccesses(stage, own) : Accesses();
        if (!accesses.empty())
          span.users.push_back(index);
        if (!llvm::all_of(accesses, llvm::IsaPred<LoadOp>))
          span.writers.push_back(index);
      }
      spans.push_back(span);
    }
  }

  LogicalResult run() {
    for (const std::string &name : fusion.temporaries)
      if (llvm::none_of(spans, [&](const Span &span) { return span.name == name; }))
        return fusion.refuse() << "none of its kernels has a span '" << name << "'";
    if (!llvm::all_of(spans, [&](const Span &span) { return succeeded(checkOwnership(span)); }))
      return failure();
    DenseSet<std::pair<Value, Value>> apart;
    forEachPair([&](const Span &lhs, const Span &rhs) {
      if (mustBeApart(lhs, rhs))
        apart.insert({lhs.parameter, rhs.parameter});
    });
    apart.insert_range(joinLoops(fused));
    forEachPair([&](const Span &lhs, const Span &rhs) {
      if (apart.contains({lhs.parameter, rhs.parameter}) ||
          apart.contains({rhs.parameter, lhs.parameter}))
        trapIfSame(lhs, rhs);
    });
    for (const Span &span : spans)
      if (span.isTemporary && (failed(keepInThread(span)) || failed(dropParameter(span))))
        return failure();
    return success();
  }

private:
  LogicalResult checkOwnership(const Span &span) {
    Operation *access =
        span.isTemporary || span.feeds(span) ? findSharedAccess(fused, span.accesses) : nullptr;
    if (!access)
      return success();
    InFlightDiagnostic error = fusion.refuse() << "a thread may use an element of '" << span.name
                                               << "' that another thread writes";
    error.attachNote(access->getLoc()) << "this access may not be to the thread's own element";
    return error;
  }

  /// Of the spans that stay parameters.
  void forEachPair(function_ref<void(const Span &, const Span &)> visit) const {
    for (auto [index, span] : llvm::enumerate(spans))
      for (const Span &earlier : ArrayRef(spans).take_front(index))
        if (!earlier.isTemporary && !span.isTemporary)
          visit(earlier, span);
  }

  bool mustBeApart(const Span &lhs, const Span &rhs) {
    Accesses both = lhs.accesses;
    llvm::append_range(both, rhs.accesses);
    return (lhs.feeds(rhs) || rhs.feeds(lhs)) && findSharedAccess(fused, both);
  }

  /// Launched in turn, the kernels could be given one buffer for both.
  void trapIfSame(const Span &lhs, const Span &rhs) {
    auto compare = [&](arith::CmpIPredicate predicate, Value value) -> Value {
      return arith::CmpIOp::create(b, predicate, value,
                                   arith::ConstantIntOp::create(b, value.getType(), 0));
    };
    Value start = DataOp::create(b, lhs.parameter);
    Value same = compare(arith::CmpIPredicate::eq,
                         DistanceOp::create(b, start, DataOp::create(b, rhs.parameter)));
    for (Value span : {lhs.parameter, rhs.parameter})
      same = arith::AndIOp::create(b, same,
                                   compare(arith::CmpIPredicate::ne, SizeOp::create(b, span)));
    OpBuilder inside = scf::IfOp::create(b, same).getThenBodyBuilder();
    TrapOp::create(
        inside, b.getLoc(),
        ("a fused kernel cannot take one buffer as '" + lhs.name + "' and '" + rhs.name + "'")
            .str());
  }

  /// The elements of the thread, or of a trip, become a local array that starts as zeros.
  LogicalResult keepInThread(const Span &span) {
    constexpr int64_t kAlignment = 8;
    if (span.writers.empty() || span.writers.front() != span.users.front())
      return fusion.refuse() << "the temporary '" << span.name << "' is read before it is written";
    if (!llvm::all_of(span.accesses, llvm::IsaPred<LoadOp, StoreOp>))
      return fusion.refuse() << "the temporary '" << span.name << "' has atomic updates";
    SmallVector<Block *> trips = llvm::map_to_vector(span.accesses, getTrip);
    if (!llvm::all_equal(trips))
      return fusion.refuse()
             << "the temporary '" << span.name
             << "' is used in a loop and outside it, or in loops that cannot become one";
    OpBuilder::InsertionGuard resume(b);
    if (trips.front())
      b.setInsertionPointToStart(trips.front());
    auto bytesOf = [](Operation *op) {
      return AddressForm::expanded(getAccessedAddress(op)).bytes;
    };
    SmallVector<int64_t> starts = llvm::map_to_vector(span.accesses, bytesOf);
    int64_t origin = *llvm::min_element(starts) & -kAlignment;
    Value local = LocalOp::create(b, *llvm::max_element(starts) + kAlignment - origin, kAlignment,
                                  b.getStringAttr(span.name));
    for (auto [access, start] : llvm::zip_equal(span.accesses, starts)) {
      Value place = arith::ConstantIntOp::create(b, start - origin, 64);
      Value address = OffsetOp::create(b, local, place, 1);
      if (TypedAttr zero = b.getZeroAttr(getAccessedType(access)))
        StoreOp::create(b, arith::ConstantOp::create(b, zero), address);
      access->getOpOperands().back().set(address);
      access->removeAttr("order");
      access->removeAttr("scope");
    }
    return success();
  }

  static bool eraseIfOnlyOffset(Operation *op) {
    bool isDead = llvm::all_of(llvm::to_vector(op->getUsers()), [](Operation *user) {
      return isa<OffsetOp>(user) && eraseIfOnlyOffset(user);
    });
    if (isDead)
      op->erase();
    return isDead;
  }

  /// If the kernel reads the span's length, that takes its place.
  LogicalResult dropParameter(const Span &span) {
    unsigned index = span.parameter.getArgNumber();
    std::string name = (span.name + "_size").str();
    Value length;
    for (Operation *user : llvm::to_vector(span.parameter.getUsers())) {
      if (isa<DataOp>(user) && !eraseIfOnlyOffset(user))
        return fusion.refuse() << "the address of the temporary '" << span.name << "' is used";
    }
    if (!span.parameter.use_empty()) {
      if (findParameter(fused, name))
        return fusion.refuse() << "the length of the temporary '" << span.name
                               << "' needs the name '" << name << "', which a parameter has";
      Value given = fused.insertParameter(index + 1, name, b.getI32Type());
      // A length is never negative.
      length = arith::MaxSIOp::create(b, given, arith::ConstantIntOp::create(b, 0, 32));
    }
    for (Operation *size : llvm::to_vector(span.parameter.getUsers())) {
      size->getResult(0).replaceAllUsesWith(length);
      size->erase();
    }
    return fused.eraseArgument(index);
  }

  const Fusion &fusion;
  KernelOp fused;
  /// Builds at the top of the kernel.
  ImplicitLocOpBuilder b;
  SmallVector<Span, 0> spans;
};

struct FusePass final : impl::FusePassBase<FusePass> {
  void runOnOperation() override {
    for (const Fusion &fusion : Fusion::listIn(getOperation()))
      if (failed(fuse(fusion)))
        return signalPassFailure();
    getOperation()->removeAttr(Fusion::kAttr);
  }

  LogicalResult simplify(KernelOp kernel, std::unique_ptr<Pass> first) {
    OpPassManager pm(KernelOp::getOperationName());
    pm.addPass(std::move(first));
    addCleanUpPasses(pm);
    return runPipeline(pm, kernel);
  }

  LogicalResult fuse(const Fusion &fusion) {
    auto stages = findStages(fusion, getOperation()).value_or(SmallVector<KernelOp>());
    KernelOp fused = stages.empty() ? KernelOp() : joinStages(fusion, stages).value_or(KernelOp());
    if (!fused)
      return failure();
    bool observesBlock = KernelFacts::of(fused).observesBlock;
    // No load may be forwarded until the accesses have been judged.
    if (failed(simplify(fused, createUnrollPass())))
      return failure();
    recognizeThreadIds(fused);
    hoistIndices(fused);
    if (failed(simplify(fused, createCSEPass())))
      return failure();
    // The builder's place must outlast the ops that are erased.
    auto b = OpBuilder::atBlockBegin(&fused.front());
    NullOp::create(b, fused.getLoc());
    if (failed(Fuser(fusion, stages, fused).run()))
      return failure();
    if (observesBlock)
      expandThreadIds(fused);
    ++made;
    return success(succeeded(simplify(fused, createPromoteLocalsPass())) &&
                   succeeded(simplify(fused, createForwardLoadsPass())));
  }
};

} // namespace
} // namespace dcc
