#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"
#include "passes/transforms/ThreadIds.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_FORMLANESPASS
#include "backends/cpu/Passes.h.inc"

namespace {

using Triple = std::array<Value, 3>;

struct Vectors {
  int32_t width = 1;
  int32_t parts = 1;

  [[nodiscard]] int32_t getLanes() const { return width * parts; }

  /// Fewer lanes, so that a row of `length` threads leaves few idle.
  [[nodiscard]] Vectors fitTo(int32_t length) const {
    Vectors fitted = *this;
    while (fitted.parts > 1 && length % fitted.getLanes() != 0)
      fitted.parts /= 2;
    while (fitted.width / 2 >= length)
      fitted.width /= 2;
    return fitted;
  }
};

/// One way to run a block.
struct Version {
  Vectors vectors;
  /// Set if the version is for this block alone.
  std::optional<std::array<int32_t, 3>> block;
  /// Whether groups run on across the ends of rows, as warps do.
  bool linear = false;
  /// Whether the version is for blocks that are one row, or whose rows are whole warps.
  bool evenRows = false;
};

/// Index arithmetic, which never overflows.
struct IndexBuilder : ImplicitLocOpBuilder {
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value constant(int64_t value) { return arith::ConstantIntOp::create(*this, value, 32); }
  Value add(Value a, Value b) { return createOrFold<arith::AddIOp>(a, b, kNoWrap); }
  Value mul(Value a, Value b) { return createOrFold<arith::MulIOp>(a, b, kNoWrap); }
  Value div(Value a, Value b) { return createOrFold<arith::DivUIOp>(a, b); }
  Value rem(Value a, Value b) { return createOrFold<arith::RemUIOp>(a, b); }
  Value equal(Value a, int64_t b) {
    return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, a, constant(b));
  }

  /// These three leave the insertion point inside what they build.
  Value enterLoop(Value begin, Value end, int32_t step) {
    auto loop = scf::ForOp::create(*this, begin, end, constant(step));
    setInsertionPointToStart(loop.getBody());
    return loop.getInductionVar();
  }
  void enterLanes(Vectors vectors, Value group, int32_t groups) {
    auto lanes = LanesOp::create(*this, group, groups, vectors.parts, vectors.width);
    setInsertionPointToStart(&lanes.getRegion().emplaceBlock());
  }
  void enterIfBelow(Value index, Value end) {
    Value below = arith::CmpIOp::create(*this, arith::CmpIPredicate::slt, index, end);
    setInsertionPointToStart(scf::IfOp::create(*this, below).thenBlock());
  }

  void moveHere(Block &body) {
    getInsertionBlock()->getOperations().splice(getInsertionPoint(), body.getOperations());
  }

  static constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw;
};

template <class IndexOp>
void replaceIndices(Block &block, const Triple &values) {
  block.walk([&](IndexOp index) {
    index.replaceAllUsesWith(values[static_cast<size_t>(index.getAxis())]);
    index.erase();
  });
}

void buildRowLoop(IndexBuilder b, WorkOp work, Block &body, Vectors vectors) {
  Value first = b.enterLoop(work.getBegin(), work.getEnd(), vectors.getLanes());
  b.enterLanes(vectors, b.constant(0), 1);
  Value x = LaneIndexOp::create(b, first);
  if (vectors.getLanes() > 1)
    b.enterIfBelow(x, work.getEnd());
  replaceIndices<ThreadIdOp>(body, {x, work.getY(), work.getZ()});
  b.moveHere(body);
}

void expandThreads(ThreadsOp threads, const Version &version, const Triple &size,
                   const Triple &blockId) {
  IndexBuilder b(threads.getLoc(), threads);
  int32_t lanes = version.vectors.getLanes();
  Value rows = b.mul(size[1], size[2]);
  Value length = version.linear ? b.mul(size[0], rows) : size[0];
  int32_t groups = version.linear || version.evenRows ? kMaxBlockThreads / lanes : kMaxBlockThreads;
  if (version.block && !version.linear)
    groups = llvm::divideCeilSigned((*version.block)[0], lanes) * (*version.block)[1] *
             (*version.block)[2];

  Value row = version.linear ? b.constant(0) : b.enterLoop(b.constant(0), rows, 1);
  Value groupsInRow = b.div(b.add(length, b.constant(lanes - 1)), b.constant(lanes));
  Value groupInRow = b.enterLoop(b.constant(0), groupsInRow, 1);
  Value first = b.mul(groupInRow, b.constant(lanes));
  b.enterLanes(version.vectors, b.add(b.mul(row, groupsInRow), groupInRow), groups);
  Value x = LaneIndexOp::create(b, first);
  if (lanes > 1 && (!version.block || version.linear || (*version.block)[0] % lanes != 0))
    b.enterIfBelow(x, length);

  Value globalX;
  if (version.linear) {
    row = b.div(x, size[0]);
    x = b.rem(x, size[0]);
    globalX = b.add(b.mul(blockId[0], size[0]), x);
  } else {
    globalX = LaneIndexOp::create(b, b.add(b.mul(blockId[0], size[0]), first));
  }
  bool flat = version.block && (*version.block)[2] == 1;
  Value y = flat ? row : b.rem(row, size[1]);
  Value z = flat ? b.constant(0) : b.div(row, size[1]);
  Block &body = *threads.getBody();
  replaceIndices<ThreadIdxOp>(body, {x, y, z});
  replaceIndices<ThreadIdOp>(
      body, {globalX, b.add(b.mul(blockId[1], size[1]), y), b.add(b.mul(blockId[2], size[2]), z)});
  Value laneId = LaneIndexOp::create(b, b.constant(0));
  body.walk([&](LaneIdOp op) {
    op.replaceAllUsesWith(laneId);
    op.erase();
  });
  b.moveHere(body);
  threads.erase();
}

Triple getBlockSize(IndexBuilder &b, const Version &version) {
  Triple size;
  for (auto [index, axis] : llvm::enumerate(kAxes))
    size[index] = version.block ? b.constant((*version.block)[index]) : BlockDimOp::create(b, axis);
  return size;
}

void buildBlockLoop(IndexBuilder b, WorkOp work, Block &body, const Version &version) {
  Triple size = getBlockSize(b, version);
  Triple blockId{b.enterLoop(work.getBegin(), work.getEnd(), 1), work.getY(), work.getZ()};
  IRMapping mapping;
  for (Operation &op : body)
    b.clone(op, mapping);
  Block &copy = *b.getInsertionBlock();
  replaceIndices<BlockDimOp>(copy, size);
  replaceIndices<BlockIdOp>(copy, blockId);
  copy.walk([&](ThreadsOp threads) { expandThreads(threads, version, size, blockId); });
}

/// Whether the launch's block suits a version that is not the last resort.
Value suits(IndexBuilder &b, const Version &version) {
  Triple size = getBlockSize(b, {});
  if (!version.block)
    return arith::OrIOp::create(b, b.equal(b.rem(size[0], b.constant(kWarpSize)), 0),
                                b.equal(b.mul(size[1], size[2]), 1));
  Value same = b.equal(size[0], (*version.block)[0]);
  for (size_t axis : {1, 2})
    same = arith::AndIOp::create(b, same, b.equal(size[axis], (*version.block)[axis]));
  return same;
}

struct FormLanesPass final : impl::FormLanesPassBase<FormLanesPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    recognizeThreadIds(kernel);
    KernelFacts facts = KernelFacts::of(kernel);
    FailureOr<Vectors> vectors = getPlan(facts);
    if (failed(vectors))
      return signalPassFailure();
    SmallVector<Version> versions = getVersions(facts, *vectors);
    bool isSplit = containsOp<ThreadsOp>(kernel);

    Block &entry = kernel.front();
    Block body;
    body.getOperations().splice(body.end(), entry.getOperations(), entry.begin(),
                                entry.getTerminator()->getIterator());
    IndexBuilder b(kernel.getLoc(), entry.getTerminator());
    auto work = WorkOp::create(b);
    if (!isSplit && !facts.needsBlock)
      return buildRowLoop(b, work, body, *vectors);

    if (!isSplit)
      wrapInThreads(body);
    kernel->setAttr(kBlockwiseAttr, b.getUnitAttr());
    for (const Version &version : ArrayRef(versions).drop_back()) {
      auto choice = scf::IfOp::create(b, suits(b, version), /*withElseRegion=*/true);
      b.setInsertionPointToStart(choice.thenBlock());
      buildBlockLoop(b, work, body, version);
      b.setInsertionPointToStart(choice.elseBlock());
    }
    buildBlockLoop(b, work, body, versions.back());
  }

  FailureOr<Vectors> getPlan(const KernelFacts &facts) {
    KernelOp kernel = getOperation();
    auto plan = kernel->getAttrOfType<DenseI32ArrayAttr>(kVectorsAttr);
    auto isCount = [](int32_t count) { return count >= 1 && count <= kMaxBlockThreads; };
    if (!plan || plan.size() != 2 || !llvm::all_of(plan.asArrayRef(), isCount) ||
        (facts.usesWarps && plan[0] * plan[1] != kWarpSize))
      return emitError(kernel.getLoc(), "the kernel has no plan from dc-cpu-plan-vectors");
    if (anyOp(kernel, isBarrier) || containsOp<WaitOp>(kernel))
      return emitError(kernel.getLoc(), "the kernel's barriers need dc-cpu-split-barriers");
    return Vectors{.width = plan[0], .parts = plan[1]};
  }

  /// In order of preference. The last takes any block.
  SmallVector<Version> getVersions(const KernelFacts &facts, Vectors vectors) {
    std::array<int32_t, 3> likely = getLikelyBlock(getOperation());
    SmallVector<Version> versions;
    if (facts.usesWarps) {
      bool splitsWarps = likely[0] % kWarpSize != 0 && likely[1] * likely[2] > 1;
      if (specialize)
        versions = {{vectors, likely, splitsWarps}, {vectors, std::nullopt, false, true}};
      versions.push_back({vectors, std::nullopt, true});
      return versions;
    }
    if (specialize)
      versions.push_back({vectors.fitTo(likely[0]), likely, false});
    // A kernel that runs in rounds has many blocks in memory, so its versions must waste no lanes.
    if (Vectors fitted = vectors.fitTo(kWarpSize);
        getOperation()->hasAttr(kRoundsAttr) && fitted.getLanes() > 1) {
      if (specialize)
        versions.push_back({fitted, std::nullopt, false, true});
      versions.push_back({fitted, std::nullopt, true});
      return versions;
    }
    // Other blocks tend to have rows as long as a warp, or half that in two dimensions.
    versions.push_back({vectors.fitTo(facts.readsAxis[1] ? kWarpSize / 2 : kWarpSize), {}, false});
    return versions;
  }

  void wrapInThreads(Block &body) {
    OpBuilder builder(&getContext());
    auto threads = ThreadsOp::create(builder, getOperation().getLoc());
    Block &inside = threads.getRegion().emplaceBlock();
    inside.getOperations().splice(inside.end(), body.getOperations());
    body.push_back(threads);
    for (SharedOp shared : llvm::make_early_inc_range(inside.getOps<SharedOp>()))
      shared->moveBefore(threads);
  }
};

} // namespace
} // namespace dcc::cpu
