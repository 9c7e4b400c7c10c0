// The fix of DC006. A thread that is out of range skips what needs the element; where it must go
// on, to a barrier or to set a variable, it reads a zero.
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "passes/diagnostics/fixes/Anchors.h"
#include "passes/diagnostics/fixes/Editor.h"
#include "passes/diagnostics/fixes/Fixes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace dcc::source;

namespace dcc {
namespace {

bool synchronizes(Operation *root) {
  return anyOp(root, [](Operation *op) { return isBarrier(op) || isWarpOp(op); });
}

/// Whether other threads may wait for this one after `op`, in its function or in a caller.
bool isAwaited(Operation *op) {
  for (; op->getParentOp() && !isa<KernelOp>(op); op = op->getParentOp()) {
    if (isa<LoopLikeOpInterface>(op) && synchronizes(op))
      return true;
    for (Operation *later = op->getNextNode(); later; later = later->getNextNode())
      if (synchronizes(later))
        return true;
  }
  return false;
}

/// Whether code that is skipped here could be what ends a loop.
bool isInOpenLoop(StatementOp statement) {
  while ((statement = getOuter(statement)))
    if (statement.getKind() == StatementKind::Loop && !statement.getStepped())
      return true;
  return false;
}

/// Whether an `if` here would take an `else` that is another's.
bool precedesElse(StatementOp statement) {
  for (; getOuter(statement) && !isInBlock(statement); statement = getOuter(statement))
    if (isa_and_present<StatementOp>(statement->getNextNode()))
      return true;
  return false;
}

class Guard {
public:
  Guard(SubscriptOp subscript, Ends ends)
      : subscript(subscript), statement(subscript.getParentOp()), ends(ends), editor(subscript),
        index(editor.read(subscript.getIndexAttr(), subscript.getLoose())) {
    // An unsigned index that goes below zero comes out too large.
    if (subscript.getUnsignedIndex())
      this->ends = {.upper = ends.lower || ends.upper};
  }

  std::optional<Fix> build(bool isAwaited) {
    if (!subscript.getSpan() || !subscript.getIndex() || !(ends.lower || ends.upper))
      return std::nullopt;
    bool canReadZero = subscript.getRead() && subscript.getZero() && subscript.getPure();
    bool declares = statement.getKind() == StatementKind::Declaration;
    bool mustRun = subscript.getNeeded() || (declares && isAwaited);
    bool canSkip = subscript.getLeading() && statement.getRange() && !(mustRun && canReadZero);
    if (!(canSkip && (declares ? skipRestOfBlock() : skipStatement())) && canReadZero)
      readZero();
    return editor.finish("Check the index against '" + editor.read(subscript.getSpanAttr()) + "'");
  }

private:
  std::string spellTest(bool isInRange) const {
    SmallVector<std::string> tests;
    if (ends.lower)
      tests.push_back(index + (isInRange ? " >= 0" : " < 0"));
    if (ends.upper)
      tests.push_back(
          index + (isInRange ? " < " : " >= ") +
          spell(editor.spellings.size, editor.read(SubscriptOp(subscript).getSpanAttr())));
    return llvm::join(tests, isInRange ? " && " : " || ");
  }

  /// A guard that is there already has not convinced the rule, and nor would a second.
  void replace(RangeAttr range, StringRef guard, const Twine &text) {
    if (!editor.follows(range, guard))
      editor.replaceLines(range, text);
  }

  void readZero() {
    RangeAttr read = subscript.getReadAttr();
    std::string test = spellTest(true) + " ?";
    std::string text = spell("{0} {1} : {2}", test, editor.read(read), *subscript.getZero());
    replace(read, test, subscript.getTight() ? "(" + text + ")" : text);
  }

  bool skipStatement() {
    bool mustJump =
        statement.getJumps() &&
        (isInOpenLoop(statement) || statement->getParentOfType<BodyOp>().getReturnsValue());
    if (statement.getKind() == StatementKind::Other || statement.getSynchronizes() || mustJump)
      return false;
    RangeAttr range = statement.getRangeAttr();
    std::string head = "if (" + spellTest(true) + ")", code = editor.read(range);
    if (!subscript.getPure())
      std::tie(head, code) = hoistIndex();
    bool isCompound = statement.getKind() != StatementKind::Expression;
    std::string text = editor.nest(range, head, code, isCompound);
    if (precedesElse(statement))
      text = editor.nest(range, "", text, /*inBraces=*/true).substr(1);
    replace(range, head, text);
    return true;
  }

  /// The head and the body of an `if` that computes the index once.
  std::pair<std::string, std::string> hoistIndex() {
    RangeAttr range = statement.getRangeAttr(), written = subscript.getIndexAttr();
    std::string value = std::exchange(index, editor.findFreshName("index", range));
    // The new variable is signed, whatever the index was.
    ends.lower |= subscript.getUnsignedIndex();
    auto part = [&](unsigned begin, unsigned end) {
      return editor.read(RangeAttr::get(range.getContext(), range.getPath(), begin, end));
    };
    return {spell(editor.spellings.ifWithVariable, editor.spellings.integer, index, value,
                  spellTest(true)),
            part(range.getBegin(), written.getBegin()) + index +
                part(written.getEnd(), range.getEnd())};
  }

  /// What a declaration declares is needed up to the end of its block.
  bool skipRestOfBlock() {
    if (!isInBlock(statement) || !subscript.getPure())
      return false;
    StatementOp last;
    bool jumps = false;
    for (Operation *op = statement; isa_and_present<StatementOp>(op); op = op->getNextNode()) {
      last = cast<StatementOp>(op);
      jumps |= last.getJumps();
      if (last.getSynchronizes())
        return false;
    }
    // Even a fix that only adds a line takes the whole range, so that the accesses which it also
    // covers get no guards of their own in the same round.
    RangeAttr range = join(statement.getRangeAttr(), last.getRangeAttr());
    if (!range)
      return false;
    if (auto body = dyn_cast<BodyOp>(getOuter(statement)->getParentOp());
        body && !body.getReturnsValue()) {
      std::string exit = editor.nest(range, "if (" + spellTest(false) + ")", "return;", false);
      replace(range, exit, exit + editor.getLineBreak(range) + editor.read(range));
      return true;
    }
    if (jumps || isInOpenLoop(statement))
      return false;
    std::string head = "if (" + spellTest(true) + ")";
    replace(range, head, editor.nest(range, head, editor.read(range), /*inBraces=*/true));
    return true;
  }

  SubscriptOp subscript;
  StatementOp statement;
  Ends ends;
  Editor editor;
  std::string index;
};

/// The subscripts that computed the address. Where CSE has merged several, it is the first.
SmallVector<SubscriptOp> findOrigins(Operation *access) {
  SmallVector<FileLineColRange> places;
  Value address = getAccessedAddress(access);
  while (auto offset = address ? address.getDefiningOp<OffsetOp>() : OffsetOp()) {
    places.append(getFrames(offset.getLoc()));
    address = offset.getBase();
  }
  return findAnchors<SubscriptOp>(access, [&](SubscriptOp subscript) {
    return llvm::is_contained(places, dyn_cast<FileLineColRange>(subscript.getLoc()));
  });
}

/// Of the operands of one call or one operator, the one that `access` is to; else null.
SubscriptOp choose(ArrayRef<SubscriptOp> operands, Operation *access, bool isInCallee) {
  if (operands.size() == 1 && !isInCallee)
    return operands.front();
  if (const auto *target = llvm::find_if(operands, [](SubscriptOp op) { return op.getTarget(); });
      target != operands.end() && isa<StoreOp>(access))
    return *target;
  Editor editor(operands.front());
  auto spelling = [&](SubscriptOp op) {
    return editor.read(join(op.getSpanAttr(), op.getIndexAttr()));
  };
  for (SubscriptOp origin : findOrigins(access))
    for (SubscriptOp operand : operands)
      if (spelling(origin) == spelling(operand))
        return operand;
  return {};
}

} // namespace

std::optional<Fix> guardAccess(Operation *access, Ends ends) {
  auto guard = [&, awaited = isAwaited(access)](SubscriptOp subscript) {
    return subscript ? Guard(subscript, ends).build(awaited) : std::nullopt;
  };
  auto guardDeclaration = [&](bool reads) {
    return findCommonFix(findOrigins(access), [&](SubscriptOp origin) {
      bool declares = origin.getParentOp().getKind() == StatementKind::Declaration;
      return guard(declares && origin.getRead().has_value() == reads ? origin : SubscriptOp());
    });
  };
  // An earlier read of the same element needs a guard as well, which may serve for both.
  if (std::optional<Fix> fix = guardDeclaration(/*reads=*/true))
    return fix;
  for (auto [depth, frame] : llvm::enumerate(getFrames(access->getLoc()))) {
    llvm::MapVector<Operation *, SmallVector<SubscriptOp>> byStatement;
    for (SubscriptOp subscript : findAnchors<SubscriptOp>(access, [&](SubscriptOp op) {
           return llvm::is_contained(op.getAccesses(), Attribute(frame));
         }))
      byStatement[subscript->getParentOp()].push_back(subscript);
    if (!byStatement.empty())
      return findCommonFix(byStatement, [&](const auto &entry) {
        return guard(choose(entry.second, access, depth > 0));
      });
  }
  // The access is through a reference.
  return guardDeclaration(/*reads=*/false);
}

} // namespace dcc
