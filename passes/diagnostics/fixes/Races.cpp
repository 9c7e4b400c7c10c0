// The fixes that order the accesses of different threads.
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "passes/diagnostics/fixes/Anchors.h"
#include "passes/diagnostics/fixes/Editor.h"
#include "passes/diagnostics/fixes/Fixes.h"

using namespace mlir;
using namespace dcc::source;

namespace dcc {

/// Whether a loop within `statement` repeats `op`, which then needs a barrier on each trip.
static bool isRepeatedIn(Operation *op, StatementOp statement) {
  while ((op = op->getParentOfType<LoopLikeOpInterface>())) {
    SmallVector<FileLineColRange> frames = getFrames(op->getLoc());
    if (!frames.empty() && isInnermostAt(statement, frames.back()))
      return true;
  }
  return false;
}

std::optional<Fix> insertBarrier(Operation *op) {
  SmallVector<FileLineColRange> frames = getFrames(op->getLoc());
  auto kernel = op->getParentOfType<KernelOp>();
  if (frames.empty() || !kernel)
    return std::nullopt;
  auto statements = findAnchors<StatementOp>(
      op, [&](StatementOp statement) { return isInnermostAt(statement, frames.back()); });
  return findCommonFix(statements, [&](StatementOp statement) -> std::optional<Fix> {
    Editor editor(statement);
    const char *barrier = kernel.getBarrierScope().value_or(Scope::Block) == Scope::Block
                              ? editor.spellings.barrier
                              : editor.spellings.blockBarrier;
    // If a barrier is there already, both accesses are in this statement.
    if (!isInBlock(statement) || isRepeatedIn(op, statement) ||
        editor.follows(statement.getRangeAttr(), barrier))
      return std::nullopt;
    editor.insertLines(statement.getRangeAttr(), {barrier});
    return editor.finish("Put a barrier before the statement");
  });
}

/// Whether `update` is to an element of a span, and not to whatever a reference names.
static bool isToElement(UpdateOp update) {
  return llvm::any_of(update.getParentOp().getOps<SubscriptOp>(), [&](SubscriptOp subscript) {
    return subscript.getSpan() &&
           llvm::is_contained(subscript.getAccesses(), Attribute(LocationAttr(update.getLoc())));
  });
}

std::optional<Fix> makeAtomic(StoreOp store) {
  SmallVector<FileLineColRange> frames = getFrames(store.getLoc());
  auto updates = findAnchors<UpdateOp>(store, [&](UpdateOp update) {
    return !frames.empty() && update.getLoc() == Location(frames.front());
  });
  return findCommonFix(updates, [&](UpdateOp update) -> std::optional<Fix> {
    // A helper's other callers may pass it a variable of their own.
    if (!update.getAtomic() || (frames.size() > 1 && !isToElement(update)))
      return std::nullopt;
    Editor editor(update);
    editor.replace(update.getRange(),
                   spell(editor.spellings.atomic, update.getKind(), editor.read(update.getTarget()),
                         update.getAmount() ? editor.read(update.getAmountAttr()) : "1"));
    return editor.finish("Use an atomic");
  });
}

static void setOrder(Editor &editor, DeclarationOp declaration) {
  const Spellings &spellings = editor.spellings;
  if (RangeAttr marker = declaration.getMarkerAttr())
    editor.insertAfter(marker, ", " + spell(spellings.consistencyItem, spellings.releaseAcquire));
  else
    editor.insertBefore(declaration.getSpecifiers(),
                        spell(spellings.consistencyList, spellings.releaseAcquire));
}

std::optional<Fix> orderAccesses(KernelOp kernel) {
  if (!getSpellings(kernel).releaseAcquire)
    return std::nullopt;
  auto functions = findAnchors<FunctionOp>(
      kernel, [&](FunctionOp function) { return function.getFunctionName() == kernel.getName(); });
  return findCommonFix(functions, [](FunctionOp function) {
    Editor editor(function);
    bool isOrdered = llvm::any_of(function.getOps<DeclarationOp>(), [](DeclarationOp declaration) {
      return declaration.getOrdered();
    });
    for (DeclarationOp declaration : function.getOps<DeclarationOp>())
      if (declaration.getOrdered())
        editor.replace(declaration.getOrderAttr(), editor.spellings.releaseAcquire);
      else if (!isOrdered && declaration.getDefinition())
        setOrder(editor, declaration);
    return editor.finish("Give the kernel release-acquire consistency");
  });
}

} // namespace dcc
