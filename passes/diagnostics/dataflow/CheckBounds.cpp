#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/IndexJudge.h"
#include "passes/diagnostics/dataflow/Passes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_CHECKBOUNDSPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

/// Whether `access` is at a constant offset in an array, and inside it.
bool isPlainlyInside(Operation *access) {
  AddressForm form = AddressForm::of(getAccessedAddress(access));
  return form.terms.empty() && form.bytes >= 0 &&
         form.bytes < getArrayBytes(form.base).value_or(INT64_MAX);
}

/// Whether two accesses are to members of one element, or read it and write it back.
bool sharesSubscript(Operation *lhs, Operation *rhs) {
  int64_t bytes = getElementBytes(lhs);
  AddressForm left = AddressForm::of(getAccessedAddress(lhs));
  AddressForm right = AddressForm::of(getAccessedAddress(rhs));
  return left.base == right.base && left.terms == right.terms &&
         llvm::divideFloorSigned(left.bytes, bytes) == llvm::divideFloorSigned(right.bytes, bytes);
}

std::string describe(Operation *access, Verdict verdict, bool isStrict) {
  std::string start = nameMemory(access) + " is " + nameAction(access);
  if (verdict.isUnchecked)
    return start + (isStrict ? " with no check against its own size" : " with no bounds check");
  if (verdict.ends.lower && verdict.ends.upper)
    return start + " at an index that can pass both of its ends";
  return start + (verdict.ends.upper ? " at an index that can be past its end"
                                     : " at an index that can be negative");
}

struct CheckBoundsPass final : impl::CheckBoundsPassBase<CheckBoundsPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    block = {getLikelyBlock(kernel), kernel.getBlockSize().has_value()};
    budget = kRangeBudget;
    traps.clear();
    kernel.walk([&](TrapOp trap) {
      if (isa<scf::IfOp>(trap->getParentOp()))
        traps.push_back(trap);
    });

    // Stores first, so that `x[i] += 1` is reported as a write.
    SmallVector<Operation *> accesses, loads;
    for (Operation *access : findAccesses(kernel))
      (isa<LoadOp>(access) ? loads : accesses).push_back(access);
    accesses.append(loads);
    DenseMap<Block *, SmallVector<Operation *>> judged;
    for (Operation *access : accesses) {
      if (budget <= 0 || isPlainlyInside(access))
        continue;
      constexpr size_t kRecent = 32;
      SmallVector<Operation *> &inBlock = judged[access->getBlock()];
      if (llvm::any_of(ArrayRef(inBlock).take_back(kRecent),
                       [&](Operation *other) { return sharesSubscript(access, other); }))
        continue;
      inBlock.push_back(access);
      check(access);
    }
    markAllAnalysesPreserved();
  }

  void check(Operation *access) {
    Value address = getAccessedAddress(access), span = getSpan(access);
    Value root = AddressForm::of(address).base;
    std::optional<int64_t> arrayBytes = getArrayBytes(root);
    if (span ? getOperation().isQueue(span) : !arrayBytes)
      return;
    int64_t bytes = getElementBytes(access);
    Verdict found;
    Case::any(getOperation(), budget, [&](Case &current) {
      assumeNoTrapBefore(access, current);
      current.reach(access);
      Polynomial index = current.evaluateIndex(address, bytes);
      Verdict verdict = span ? judgeSpanIndex(current, block, index, span, strict)
                             : judgeArrayIndex(current, block, index, *arrayBytes / bytes,
                                               isa<SharedOp>(root.getDefiningOp()));
      found = {{found.ends.lower || verdict.ends.lower, found.ends.upper || verdict.ends.upper},
               found.isUnchecked || (verdict && verdict.isUnchecked)};
      return found.ends.lower && found.ends.upper;
    });
    if (found)
      Report{.rule = 6,
             .location = access->getLoc(),
             .message = describe(access, found, strict),
             .fix = span ? guardAccess(access, found.ends) : std::nullopt}
          .emit(access);
  }

  /// An `assert` is a guard too.
  void assumeNoTrapBefore(Operation *access, Case &current) {
    for (TrapOp trap : traps) {
      auto branch = cast<scf::IfOp>(trap->getParentOp());
      Operation *later = branch->getBlock()->findAncestorOpInBlock(*access);
      if (later && branch->isBeforeInBlock(later))
        current.assume(branch.getCondition(), trap->getBlock() != branch.thenBlock());
    }
  }

  LikelyBlock block{};
  int64_t budget = 0;
  SmallVector<TrapOp> traps;
};

} // namespace
} // namespace dcc
