#include "passes/diagnostics/dataflow/IndexJudge.h"
#include "passes/analysis/range/Witness.h"

using namespace mlir;

namespace dcc {
namespace {

bool hasInputs(const Origins &origins) {
  return origins.hasParameter || origins.hasSize || origins.hasOpaque;
}

class Judge {
public:
  Judge(Case &current, const LikelyBlock &block, const Polynomial &index)
      : current(current), block(block), index(index), origins(current.getOrigins(index)) {}

  [[nodiscard]] bool canJudge() const {
    return current.isPossible() && !origins.hasOpaque && !current.hasHiddenGuard();
  }

  Verdict judgeSpan(Value span, bool isStrict) {
    unsigned size = current.getSize(span);
    Polynomial excess = index - Polynomial::unknown(size);
    auto testsOwnSize = [&](const Polynomial &guard) { return dependsOn(guard, size); };
    bool hasOwnGuard = anyGuard(origins.variesWith, Side::Upper, testsOwnSize);
    bool lacksOwnGuard = isStrict && !hasOwnGuard && (origins.variesWith & Origins::kLaunch) != 0 &&
                         !dependsOn(index, size);
    if (lacksOwnGuard || isUnchecked(index))
      return {{.lower = passesStart(), .upper = canRun()}, true};
    if (isUnchecked(-index))
      return {{.lower = canRun()}, true};

    // With an index like `i + 1`, a test of another span's size leaves this one's test in charge.
    bool isNeighbour = (index - current.getThreadId(Axis::X)).getConstant().has_value();
    auto covers = [&](const Polynomial &guard) {
      Origins bound = current.getOrigins(guard);
      return bound.hasParameter || bound.hasOpaque ||
             (bound.hasSize && !isNeighbour && !testsOwnSize(guard));
    };
    bool restsOnOwnGuard = hasOwnGuard &&
                           (isStrict || !anyGuard(getLaunchOrigins(), Side::Upper, covers)) &&
                           !(origins.hasParameter && origins.hasSize);
    if (excess.getConstant().value_or(-1) >= 0)
      return {{.upper = isWitnessed(0)}};
    return {{.lower = passesStart() || (restsOnOwnGuard && countsDown() && isWitnessed(-index - 1)),
             .upper = restsOnOwnGuard && isWitnessed(excess)}};
  }

  Verdict judgeArray(int64_t size, bool isShared) {
    // A test of the place in the launch says nothing of the place in the block.
    constexpr uint64_t kBlocks = Origins::kLaunch & ~Origins::kThreads;
    bool isByLaunch = !isShared && (origins.growsWith & kBlocks) != 0;
    auto usesInputs = [&](const Polynomial &guard) {
      Origins tested = current.getOrigins(guard);
      return hasInputs(tested) && (isByLaunch || (tested.growsWith & kBlocks) == 0);
    };
    // A block that is not declared may be smaller than the default, to suit the array.
    auto happens = [&](const Polynomial &goal) {
      return isWitnessed(goal) &&
             (block.isDeclared || hasWitness(current, goal, {.block = {1, 1, 1}}));
    };
    if (hasInputs(origins))
      return {};
    bool isCovered = anyGuard(origins.variesWith, Side::Upper, usesInputs);
    bool isCoveredBelow = anyGuard(origins.variesWith, Side::Lower, usesInputs);
    bool rises = current.getRisingOrigins(index).variesWith != 0;
    bool falls = current.getRisingOrigins(-index).variesWith != 0;
    return {
        {.lower = !(rises && isCoveredBelow) && !(falls && isCovered) && happens(-index - 1),
         .upper = !(rises && isCovered) && !(falls && isCoveredBelow) && happens(index - size)}};
  }

private:
  enum class Side : uint8_t { Lower, Upper };

  /// Whether a guard that `matches` limits, on one side, something that varies with `sources`.
  [[nodiscard]] bool anyGuard(uint64_t sources, Side side,
                              function_ref<bool(const Polynomial &)> matches) const {
    return llvm::any_of(current.getFacts(), [&](const Case::Fact &fact) {
      return fact.isGuard &&
             (current.getRisingOrigins(side == Side::Upper ? -fact.value : fact.value).variesWith &
              sources) != 0 &&
             matches(fact.value);
    });
  }

  [[nodiscard]] uint64_t getLaunchOrigins() const {
    uint64_t launch = origins.variesWith & Origins::kLaunch;
    return launch != 0 ? launch : origins.variesWith;
  }

  /// Whether `value` has the unknown, or a quotient of it.
  [[nodiscard]] bool dependsOn(const Polynomial &value, unsigned size) const {
    return value.mentions(size) || llvm::any_of(current.getFacts(), [&](const Case::Fact &fact) {
             return !fact.isGuard && fact.value.mentions(size) &&
                    llvm::any_of(llvm::enumerate(current.getUnknowns()), [&](auto unknown) {
                      return unknown.value().kind == Unknown::Quotient &&
                             value.mentions(unknown.index()) &&
                             fact.value.mentions(unknown.index());
                    });
           });
  }

  /// Whether `value` grows with the launch. An index by block alone is not judged, since a launch
  /// has just the blocks that the host asks for.
  bool isUnchecked(const Polynomial &value) {
    auto limitsLaunch = [&](const Case::Fact &fact) {
      Origins tested = current.getOrigins(fact.value);
      return fact.isGuard && tested.hasGridDim && hasInputs(tested);
    };
    if (llvm::any_of(current.getFacts(), limitsLaunch))
      return false;
    uint64_t growsWith = current.getRisingOrigins(value).growsWith;
    return llvm::any_of(kAxes, [&](Axis axis) {
      uint64_t thread = Origins::thread(axis), blocks = Origins::block(axis);
      auto limitsBlock = [&](const Polynomial &guard) {
        return (current.getRisingOrigins(-guard).growsWith & blocks) != 0;
      };
      if ((growsWith & thread) == 0 || anyGuard(blocks, Side::Upper, limitsBlock))
        return false;
      if (!anyGuard(thread, Side::Upper, [](const Polynomial &) { return true; }))
        return (growsWith & blocks) != 0 || (value == index && !block.isDeclared);
      // A test of the place in the block does not guard the place in the launch.
      unsigned place = current.getUnknown(Unknown::ThreadIdx, axis);
      Polynomial rest = value - value.getFactorOf(place) * current.getThreadId(axis);
      return (current.getOrigins(rest).variesWith & (thread | blocks)) == 0 &&
             isWitnessed(Polynomial::unknown(place) - 1);
    });
  }

  [[nodiscard]] bool countsDown() const {
    return hasInputs(origins) && current.getRisingOrigins(-index).variesWith != 0;
  }

  /// Whether the first threads are below zero, as with `i - 1`.
  [[nodiscard]] bool passesStart() const {
    auto usesInputs = [&](const Polynomial &guard) { return hasInputs(current.getOrigins(guard)); };
    bool hasNegativeTerm = llvm::any_of(index.getTerms(), [&](auto &term) {
      return term.second < 0 ||
             llvm::any_of(
                 term.first,
                 [&](unsigned unknown) {
                   return current.getUnknowns()[unknown].kind == Unknown::Remainder;
                 });
    });
    bool addsInput = llvm::any_of(index.getTerms(), [&](auto &term) {
      Polynomial alone;
      alone.add(term.first, term.second);
      return hasInputs(current.getRisingOrigins(alone)) &&
             current.getOrigins(alone).variesWith == 0;
    });
    bool restsOnInputs = addsInput || countsDown() ||
                         (origins.variesWith == 0 && hasInputs(origins)) ||
                         anyGuard(origins.variesWith, Side::Lower, usesInputs);
    return hasNegativeTerm && !restsOnInputs && isWitnessed(-index - 1);
  }

  [[nodiscard]] bool isWitnessed(const Polynomial &goal) const {
    return hasWitness(current, goal, {.block = block.size});
  }

  [[nodiscard]] bool canRun() const {
    return hasWitness(current, 0, {.block = block.size, .threads = INT32_MAX});
  }

  Case &current;
  const LikelyBlock &block;
  const Polynomial &index;
  Origins origins;
};

} // namespace

Verdict judgeSpanIndex(Case &current, const LikelyBlock &block, const Polynomial &index, Value span,
                       bool isStrict) {
  Judge judge(current, block, index);
  return judge.canJudge() ? judge.judgeSpan(span, isStrict) : Verdict();
}

Verdict judgeArrayIndex(Case &current, const LikelyBlock &block, const Polynomial &index,
                        int64_t size, bool isShared) {
  Judge judge(current, block, index);
  return judge.canJudge() ? judge.judgeArray(size, isShared) : Verdict();
}

} // namespace dcc
