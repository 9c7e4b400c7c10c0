#include "backends/specialize/Planner.h"
#include "backends/common/Totals.h"
#include "backends/specialize/Assumptions.h"
#include "backends/specialize/Jam.h"
#include "backends/specialize/Legality.h"
#include "backends/specialize/LowBits.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Walk.h"
#include "passes/transforms/ThreadIds.h"

using namespace mlir;

namespace dcc::specialize {
namespace {

constexpr int64_t kWidestAccess = 16;
/// In all copies together.
constexpr int64_t kMaxOps = 4096, kMaxCarried = 64, kMaxSharedBytes = int64_t{32} << 10;
/// With fewer on a multiprocessor, there is too little to do while a load is under way.
constexpr int32_t kEnoughThreads = 256;

struct SpanAccess {
  Operation *op;
  Value address;
  int64_t size;
  bool isStore;
  bool isInLoop;
};

class Planner {
public:
  explicit Planner(KernelOp kernel)
      : kernel(kernel), facts(KernelFacts::of(kernel)),
        along{Copies(kernel.getBody(), Axis::X), Copies(kernel.getBody(), Axis::Y)} {
    kernel.walk([&](Operation *op) {
      // A function of libdevice is about this long.
      constexpr int64_t kMathOps = 20;
      // LLVM compares each store with the accesses around it.
      constexpr int64_t kStoreOps = 12;
      bool isMath = op->getName().getDialectNamespace() == "math";
      ops += isMath ? kMathOps : (isa<StoreOp>(op) ? kStoreOps : 1);
      if (auto loop = dyn_cast<scf::WhileOp>(op))
        loops.push_back(loop);
      if (!isa<LoadOp, StoreOp>(op) || isWithinBlock(getAccessedAddress(op)))
        return;
      accesses.push_back({op, getAccessedAddress(op), sizeOf(getAccessedType(op)), isa<StoreOp>(op),
                          op->getParentOfType<scf::WhileOp>() != nullptr});
    });
  }

  SmallVector<Version> planThreads(bool totals) {
    Version best = withFactors(loops.empty() ? tileStream() : tileLoops());
    Triple &factors = best.coarsening.factors;
    best.coarsening.strides = totals;
    if (best.coarsening.getCopies() > 1 || totals)
      best.group = getGroup(totals);
    if (int64_t width = kernel.getCountHint(kGroupHints[0])) {
      int64_t height = facts.readsAxis[1] ? kernel.getCountHint(kGroupHints[1]) : 1;
      width = std::min<int64_t>(width, kMaxBlockThreads);
      height = std::clamp<int64_t>(height, 1, kMaxBlockThreads / width);
      best.group = {static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
    }
    if (best.group == Triple{})
      return {best};
    best.minThreads = getMinThreads();

    SmallVector<Version> versions;
    Version interleaved = best;
    interleaved.coarsening.spacing = kWarpSize;
    std::optional<SmallVector<int32_t>> multiples = findMultiples(factors[0]);
    if (multiples) {
      best.multiples = *multiples;
      versions.push_back(best);
    }
    if (!multiples || !multiples->empty())
      versions.push_back(interleaved);
    if (best.minThreads != 0)
      versions.emplace_back();
    return versions;
  }

  SmallVector<Version> planBlocks() {
    constexpr int32_t kSquare = 4, kLine = 8;
    Triple wanted = facts.readsAxis[1] ? Triple{kSquare, kSquare, 1} : Triple{kLine, 1, 1};
    // Only barriers and shared memory cost enough to be worth sharing out.
    Version any = withFactors(facts.sharedBytes != 0 ? wanted : Triple{1, 1, 1});
    Triple &factors = any.coarsening.factors;
    while (any.coarsening.getCopies() > 1 && countSharedBytes(factors) > kMaxSharedBytes)
      halve(factors);
    any.minThreads = any.coarsening.getCopies() > 1 ? getMinThreads() : 0;
    SmallVector<Version> versions;
    if (containsOp<BlockDimOp>(kernel) || kernel.getBlockSize()) {
      versions.push_back(any);
      versions.back().block = getLikelyBlock(kernel);
    }
    versions.push_back(any);
    if (any.minThreads != 0)
      versions.emplace_back();
    return versions;
  }

  int32_t planRows() {
    constexpr int32_t kRows = 4;
    Triple tile = tileLoops();
    bool sharesVectors = llvm::any_of(accesses, [&](const SpanAccess &access) {
      return access.isInLoop && getStride(access) != 0 && along[1][access.address].isUniform();
    });
    return withFactors({1, sharesVectors && tile[1] > 1 ? kRows : 1, 1}).coarsening.factors[1];
  }

private:
  int32_t getMinThreads() {
    // A hint comes from a measurement, or from someone who knows the launch.
    constexpr int32_t kFewThreads = 64;
    if (kernel.getCountHint(kAlwaysHint) != 0)
      return 0;
    auto isGiven = [&](StringRef hint) { return kernel.getCountHint(hint) != 0; };
    return llvm::any_of(kCoarsenHints, isGiven) ? kFewThreads : kEnoughThreads;
  }

  static void halve(Triple &factors) { factors[factors[0] > factors[1] ? 0 : 1] /= 2; }

  /// As much of `factors` as pays and fits, unless hints give others.
  Version withFactors(Triple factors) {
    constexpr int64_t kHintBonus = 8;
    for (size_t axis : {0, 1})
      if (!paysAlong(axis))
        factors[axis] = 1;
    while (factors != Triple{1, 1, 1} && !fitsRegisters(factors))
      halve(factors);
    for (size_t axis : {0, 1})
      if (int64_t given = kernel.getCountHint(kCoarsenHints[axis]); given && facts.readsAxis[axis])
        factors[axis] = static_cast<int32_t>(std::min<int64_t>(given, kMaxFactor));
    while (factors != Triple{1, 1, 1} &&
           std::max(ops, facts.localBytes) * factors[0] * factors[1] > kHintBonus * kMaxOps)
      halve(factors);
    Version version;
    version.coarsening.factors = factors;
    return version;
  }

  bool paysAlong(size_t axis) {
    bool isTunedByHand =
        llvm::any_of(ArrayRef<StringRef>{"max_registers", "max_threads_per_block",
                                         "min_blocks_per_multiprocessor"},
                     [&](StringRef hint) { return kernel.getCountHint(hint) != 0; });
    return facts.readsAxis[axis] && facts.localBytes == 0 && !facts.prints && !isTunedByHand &&
           (!facts.observesBlock || mayMergeBlocks(kernel, static_cast<Axis>(axis))) &&
           llvm::none_of(loops, [&](Operation *loop) {
             return along[axis].partAt(loop) || along[axis].haveParted(loop);
           });
  }

  int64_t countCopies(Value value, const Triple &factors) const {
    return int64_t{along[0][value].isUniform() ? 1 : factors[0]} *
           (along[1][value].isUniform() ? 1 : factors[1]);
  }

  bool fitsRegisters(const Triple &factors) const {
    auto carriesFew = [&](scf::WhileOp loop) {
      int64_t words = 0;
      for (Value carried : loop.getBeforeArguments())
        if (int64_t copies = countCopies(carried, factors); copies > 1)
          words += copies * llvm::divideCeilSigned(sizeOf(carried.getType()), 4);
      return words <= kMaxCarried;
    };
    return ops * factors[0] * factors[1] <= kMaxOps && llvm::all_of(loops, carriesFew);
  }

  int64_t countSharedBytes(const Triple &factors) {
    int64_t bytes = 0;
    kernel.walk([&](SharedOp array) {
      bytes += static_cast<int64_t>(array.getSize()) * countCopies(array, factors);
    });
    return bytes;
  }

  /// The bytes between the accesses of neighbours along x; zero if they have no such pattern.
  int64_t getStride(const SpanAccess &access) const {
    return std::abs(along[0][access.address].stride);
  }

  /// Enough threads to fill the widest store, and rows that share their loads.
  Triple tileStream() const {
    constexpr int64_t kMostLoadedBytes = 64, kUsualStride = 4;
    constexpr int32_t kRows = 4;
    int64_t stored = 0, loaded = 0;
    DenseMap<Value, int> loadsFromRoot;
    bool hasRows = false;
    for (const SpanAccess &access : accesses) {
      int64_t &widest = access.isStore ? stored : loaded;
      widest = std::max(widest, getStride(access));
      Variation down = along[1][access.address];
      hasRows |= down.isStrided() || (!access.isStore && !down.isUniform() &&
                                      ++loadsFromRoot[getUniqueRoot(access.address)] > 2);
    }
    int64_t stride = stored != 0 ? stored : loaded;
    int64_t x = std::min(kWidestAccess / (stride != 0 ? stride : kUsualStride),
                         kMostLoadedBytes / std::max<int64_t>(loaded, 1));
    return {static_cast<int32_t>(llvm::bit_floor<uint64_t>(std::max<int64_t>(x, 1))),
            hasRows ? kRows : 1, 1};
  }

  /// Copies along each axis whose threads load the same values.
  Triple tileLoops() const {
    constexpr int32_t kColumns = 4, kRows = 8, kFew = 2;
    std::array<bool, 2> shares = {};
    bool isContiguous = false;
    for (const SpanAccess &access : accesses) {
      if (!access.isInLoop)
        continue;
      Variation across = along[0][access.address];
      // A store would keep a total out of its register, and scattered loads crowd the cache.
      if (access.isStore || across.isVarying() || getStride(access) > kWidestAccess)
        return {1, 1, 1};
      isContiguous |= across.stride != 0;
      for (size_t axis : {0, 1})
        shares[axis] |= along[axis][access.address].isUniform();
    }
    int32_t y = shares[1] ? kRows : 1;
    return {isContiguous ? kColumns : (shares[0] ? kFew : 1), y, 1};
  }

  Triple getGroup(bool totals) const {
    constexpr int32_t kUsual = 256, kTotalling = 512;
    int32_t threads = totals ? kTotalling : kUsual;
    return facts.readsAxis[1] ? Triple{kWarpSize, threads / kWarpSize, 1} : Triple{threads, 1, 1};
  }

  /// Whether `factor` neighbours' accesses become wide ones, if these parameters are its multiples.
  bool widensWith(ArrayRef<int32_t> multiples, int32_t factor) {
    LowBits bits;
    for (int32_t index : multiples)
      bits.assumeMultiple(kernel.getArgument(index), factor);
    kernel.walk([&](ThreadIdOp index) {
      if (index.getAxis() == Axis::X)
        bits.assumeMultiple(index, factor);
    });
    return llvm::all_of(accesses, [&](const SpanAccess &access) {
      if (getStride(access) == 0 || (!access.isInLoop && !loops.empty()))
        return true;
      llvm::KnownBits address = bits[access.address];
      return along[0][access.address].isStrided() && !along[0].haveParted(access.op) &&
             int64_t{1} << (address.Zero | address.One).countr_one() >=
                 std::min(factor * access.size, kWidestAccess);
    });
  }

  /// The fewest parameters with which `widensWith` holds; nothing if none will do.
  std::optional<SmallVector<int32_t>> findMultiples(int32_t factor) {
    SmallVector<int32_t> needed;
    if (factor == 1 || !llvm::isPowerOf2_32(factor))
      return needed;
    for (BlockArgument parameter : kernel.getArguments())
      if (parameter.getType().isInteger(32))
        needed.push_back(static_cast<int32_t>(parameter.getArgNumber()));
    if (!widensWith(needed, factor))
      return std::nullopt;
    for (int32_t candidate : SmallVector(needed)) {
      SmallVector<int32_t> fewer = needed;
      llvm::erase(fewer, candidate);
      if (widensWith(fewer, factor))
        needed = fewer;
    }
    return needed;
  }

  KernelOp kernel;
  KernelFacts facts;
  std::array<Copies, 2> along;
  int64_t ops = 0;
  SmallVector<scf::WhileOp> loops;
  SmallVector<SpanAccess> accesses;
};

/// A copy as its interior will run; null if the kernel is best left alone.
OwningOpRef<KernelOp> copyInterior(KernelOp kernel) {
  // Each copy costs as much time to compile, here and in a driver, as the kernel itself.
  constexpr unsigned kLongest = 2000;
  if (KernelFacts::of(kernel).ops > kLongest || !isIndependent(kernel))
    return {};
  OwningOpRef<KernelOp> copy = kernel.clone();
  recognizeThreadIds(*copy);
  if (mayMergeThreads(*copy))
    std::ignore = Assumptions(copy->getBody());
  return copy;
}

} // namespace

SmallVector<Version> planVersions(KernelOp kernel, bool reassociates) {
  OwningOpRef<KernelOp> interior = copyInterior(kernel);
  if (!interior)
    return {};
  if (!mayMergeThreads(*interior))
    return Planner(*interior).planBlocks();
  return Planner(*interior).planThreads(
      llvm::any_of(kernel.getArguments(), [&](BlockArgument span) {
        return isa<SpanType>(span.getType()) && !getCommutingUpdates(span, reassociates).empty();
      }));
}

int32_t planRows(KernelOp kernel) {
  if (!KernelFacts::of(kernel).readsAxis[1])
    return 1;
  OwningOpRef<KernelOp> interior = copyInterior(kernel);
  return interior && mayMergeThreads(*interior) ? Planner(*interior).planRows() : 1;
}

} // namespace dcc::specialize
