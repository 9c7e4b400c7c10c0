// The statements of a function, with the anchors of its loops and updates.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/facts/Facts.h"
#include "frontend/cpp/facts/Subscripts.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dcc {
namespace {

using source::StatementKind;

/// The jumps that cross the edge of a statement.
enum Jump : unsigned { Break = 1, Continue = 2, Case = 4, Far = 8 };

StatementKind classify(const Stmt *statement) {
  if (isa<Expr>(statement))
    return StatementKind::Expression;
  if (isa<DeclStmt>(statement))
    return StatementKind::Declaration;
  if (isa<CompoundStmt>(statement))
    return StatementKind::Block;
  if (isa<IfStmt, SwitchStmt>(statement))
    return StatementKind::Branch;
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement))
    return StatementKind::Loop;
  return StatementKind::Other;
}

/// Whether `child` is a statement in its own right, and not a part of a header.
bool isSubStatement(const Stmt *parent, const Stmt *child) {
  if (const auto *branch = dyn_cast<IfStmt>(parent))
    return child == branch->getThen() || child == branch->getElse();
  if (const auto *loop = dyn_cast<DoStmt>(parent))
    return child == loop->getBody();
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt>(parent))
    return child == llvm::to_vector(parent->children()).back();
  return isa<CompoundStmt>(parent);
}

unsigned getOwnJumps(const Stmt *statement) {
  if (isa<BreakStmt, ContinueStmt>(statement))
    return isa<BreakStmt>(statement) ? Break : Continue;
  if (isa<SwitchCase>(statement))
    return Case;
  return isa<ReturnStmt, GotoStmt, LabelStmt>(statement) ? Far : 0;
}

StringRef nameUpdate(BinaryOperatorKind kind) {
  static constexpr std::pair<BinaryOperatorKind, const char *> kNames[] = {
      {BO_Add, "add"}, {BO_Sub, "sub"}, {BO_And, "and"}, {BO_Or, "or"}, {BO_Xor, "xor"}};
  const auto *found = llvm::find_if(kNames, [&](auto entry) { return entry.first == kind; });
  return found == std::end(kNames) ? "" : found->second;
}

/// `target = target op amount`, however it is written.
struct Update {
  BinaryOperatorKind kind;
  const Expr *target, *amount, *arithmetic;
};

class BodyRecorder {
public:
  BodyRecorder(FactBuilder &facts, const FunctionDecl *function)
      : facts(facts), function(function) {}

  void run() {
    auto op = facts.add<source::BodyOp>(facts.module.locate(function->getLocation()));
    op.setReturnsValue(!function->getReturnType()->isVoidType());
    mlir::OpBuilder::InsertionGuard guard(facts);
    facts.setInsertionPointToEnd(op.getBody());
    record(function->getBody());
    if (mlir::ArrayAttr reads = facts.getRanges(threadIds.all)) {
      op.setThreadIdsAttr(reads);
      op.setTightThreadIdsAttr(facts.getRanges(threadIds.tight));
    }
  }

private:
  /// Returns its jumps.
  unsigned record(const Stmt *written) {
    const Stmt *statement = written;
    while (const auto *attributed = dyn_cast<AttributedStmt>(statement))
      statement = attributed->getSubStmt();
    auto op = facts.add<source::StatementOp>(facts.locate(
        written->getBeginLoc(), facts.sources.getExpansionRange(written->getEndLoc()).getEnd()));
    op.setKind(classify(statement));
    op.setRangeAttr(facts.rangeOfStatement(written));
    op.setSynchronizes((facts.effects.of(statement) & Synchronizes) != 0);
    mlir::OpBuilder::InsertionGuard guard(facts);
    facts.setInsertionPointToEnd(op.getBody());

    unsigned jumps = getOwnJumps(statement);
    SmallVector<const Stmt *> parts;
    if (isa<Expr, DeclStmt, ReturnStmt>(statement))
      parts.push_back(statement);
    else
      for (const Stmt *child : statement->children())
        if (child && isSubStatement(statement, child))
          jumps |= record(child);
        else
          parts.push_back(child);
    ExpressionRecorder(facts, function, statement, parts, threadIds).run();
    if (const auto *expr = dyn_cast<Expr>(statement))
      recordUpdates(expr);
    if (const auto *loop = dyn_cast<ForStmt>(statement); loop && loop->getInc()) {
      recordUpdates(loop->getInc());
      if ((jumps & ~Continue) == 0)
        recordCounter(loop, op);
      op.setStepped(true);
    }
    if (isa<CXXForRangeStmt>(statement))
      op.setStepped(true);
    if (op.getKind() == StatementKind::Loop)
      jumps &= ~(Break | Continue);
    if (isa<SwitchStmt>(statement))
      jumps &= ~(Break | Case);
    op.setJumps(jumps != 0);
    return jumps;
  }

  bool isSame(const Expr *lhs, const Expr *rhs) {
    llvm::FoldingSetNodeID left, right;
    lhs->IgnoreParenImpCasts()->Profile(left, facts.ast, /*Canonical=*/true);
    rhs->IgnoreParenImpCasts()->Profile(right, facts.ast, /*Canonical=*/true);
    return left == right && facts.effects.isPure(lhs);
  }

  std::optional<Update> matchUpdate(const Expr *expr) {
    const Expr *target = getAssigned(expr);
    if (const auto *unary = dyn_cast<UnaryOperator>(expr); unary && target)
      return Update{unary->isIncrementOp() ? BO_Add : BO_Sub, target, nullptr, expr};
    const auto *assignment = dyn_cast<BinaryOperator>(expr);
    if (!assignment || !target)
      return std::nullopt;
    if (assignment->isCompoundAssignmentOp())
      return Update{BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()), target,
                    assignment->getRHS(), expr};
    const auto *value = dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts());
    if (value && isSame(target, value->getLHS()))
      return Update{value->getOpcode(), target, value->getRHS(), value};
    if (value && value->getOpcode() != BO_Sub && isSame(target, value->getRHS()))
      return Update{value->getOpcode(), target, value->getLHS(), value};
    return std::nullopt;
  }

  bool hasAtomic(const Update &update) {
    QualType type = update.target->getType();
    bool isWord = type->isBuiltinType() && !type.isVolatileQualified() &&
                  !update.target->refersToBitField() && !update.target->refersToVectorElement() &&
                  llvm::is_contained({32U, 64U}, facts.ast.getTypeSize(type));
    // An atomic would drop the fraction before it adds.
    bool losesFraction =
        update.amount && type->isIntegerType() && update.amount->getType()->isFloatingType();
    bool readsTarget = false;
    forEachNode(update.amount, [&](const Stmt *node) {
      const auto *place = dyn_cast<Expr>(node);
      readsTarget |= place && place->isLValue() && isSame(update.target, place);
    });
    return isWord && !losesFraction && !readsTarget && isInLibrary(type, update.kind);
  }

  /// OpenCL C and CUDA C have atomics for only some types.
  bool isInLibrary(QualType type, BinaryOperatorKind kind) const {
    if (!facts.module.takesPointers() ||
        (type->isIntegerType() && facts.ast.getTypeSize(type) == 32))
      return true;
    return facts.module.isCuda && kind == BO_Add &&
           (type->isFloatingType() || type->isSpecificBuiltinType(BuiltinType::ULongLong));
  }

  void recordUpdates(const Expr *expr) {
    expr = expr->IgnoreImplicit()->IgnoreParens();
    if (const auto *comma = dyn_cast<BinaryOperator>(expr); comma && comma->isCommaOp()) {
      recordUpdates(comma->getLHS());
      return recordUpdates(comma->getRHS());
    }
    std::optional<Update> update = matchUpdate(expr);
    if (!update || nameUpdate(update->kind).empty() || expr->getExprLoc().isMacroID())
      return;
    source::RangeAttr range = facts.rangeOf(expr), target = facts.rangeOf(update->target);
    source::RangeAttr amount = update->amount ? facts.rangeOf(update->amount) : nullptr;
    std::string kind = nameUpdate(update->kind).str();
    if (facts.module.isCuda)
      kind.front() = llvm::toUpper(kind.front());
    if (range && target && (amount || !update->amount))
      source::UpdateOp::create(facts, facts.module.locate(expr->getExprLoc()), kind,
                               facts.module.locate(update->arithmetic->getExprLoc()), range, target,
                               amount, amount && isLoose(update->amount, BO_Rem),
                               hasAtomic(*update));
  }

  /// Looks for `for (int k = first; k < bound; ++k)`, whose body leaves `k` alone.
  void recordCounter(const ForStmt *loop, source::StatementOp op) {
    const auto *init = dyn_cast_if_present<DeclStmt>(loop->getInit());
    const auto *counter =
        init && init->isSingleDecl() ? dyn_cast<VarDecl>(init->getSingleDecl()) : nullptr;
    const auto *test = dyn_cast_if_present<BinaryOperator>(
        loop->getCond() ? loop->getCond()->IgnoreImplicit() : nullptr);
    std::optional<Update> step = matchUpdate(loop->getInc()->IgnoreParens());
    if (!counter || !test || !step || !counter->hasInit() ||
        counter->getInitStyle() != VarDecl::CInit || isa<InitListExpr>(counter->getInit()) ||
        !counter->getType()->isIntegerType() || facts.ast.getIntWidth(counter->getType()) < 32)
      return;
    auto isCounter = [&](const Expr *expr) { return expr && getVariable(expr) == counter; };
    bool isBounded =
        llvm::is_contained({BO_LT, BO_LE}, test->getOpcode())
            ? isCounter(test->getLHS())
            : llvm::is_contained({BO_GT, BO_GE}, test->getOpcode()) && isCounter(test->getRHS());
    const auto *one =
        step->amount ? dyn_cast<IntegerLiteral>(step->amount->IgnoreParenImpCasts()) : nullptr;
    bool isChanged = false;
    forEachNode(loop->getBody(),
                [&](const Stmt *node) { isChanged |= isCounter(getAssigned(node)); });
    if (!isBounded || isChanged || step->kind != BO_Add || !isCounter(step->target) ||
        (step->amount && !(one && one->getValue() == 1)) || loop->getForLoc().isMacroID())
      return;
    op.setCounterAttr(facts.rangeOf(SourceRange(counter->getLocation())));
    op.setFirstAttr(facts.rangeOf(counter->getInit()));
    op.setLoose(isLoose(counter->getInit(), BO_Sub));
    op.setStepAttr(facts.rangeOf(loop->getInc()));
  }

  FactBuilder &facts;
  const FunctionDecl *function;
  ThreadIdReads threadIds;
};

} // namespace

void recordBody(FactBuilder &facts, const FunctionDecl *function) {
  if (!facts.module.isInSystemHeader(function->getLocation()) && function->getBody() &&
      !function->isDefaulted())
    BodyRecorder(facts, function).run();
}

} // namespace dcc
