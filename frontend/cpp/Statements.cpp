// Statements and local variables.
#include "dialects/dotcompute/Ops.h"
#include "dialects/source/Ops.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using mlir::Value;

namespace dcc {

void FunctionEmitter::emitStatement(const Stmt *statement) {
  if (!statement || failed || isa<NullStmt>(statement))
    return;
  At at(*this, statement->getBeginLoc());
  if (!flow.beginStatement())
    return;
  checkRegionDepth();
  if (const auto *expr = dyn_cast<Expr>(statement)) {
    fullExpression([&] { emitIgnored(expr); });
  } else if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    flow.scope([&] { emitBlock(block); });
  } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        emitVariable(variable);
  } else if (const auto *attributed = dyn_cast<AttributedStmt>(statement)) {
    emitStatement(attributed->getSubStmt());
  } else if (const auto *labelled = dyn_cast<LabelStmt>(statement)) {
    emitStatement(labelled->getSubStmt());
  } else if (const auto *branch = dyn_cast<IfStmt>(statement)) {
    flow.scope([&] { emitIf(branch); });
  } else if (const auto *choice = dyn_cast<SwitchStmt>(statement)) {
    flow.scope([&] { emitSwitch(choice); });
  } else if (const auto *loop = dyn_cast<ForStmt>(statement)) {
    emitLoop(loop->getInit(), loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getInc(),
             loop->getBody());
  } else if (const auto *loop = dyn_cast<WhileStmt>(statement)) {
    emitLoop({}, loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr, loop->getBody());
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    emitLoop({loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()},
             nullptr, loop->getCond(), loop->getInc(), {loop->getLoopVarStmt(), loop->getBody()});
  } else if (const auto *loop = dyn_cast<DoStmt>(statement)) {
    emitDo(loop);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    emitReturn(exit);
  } else if (isa<BreakStmt>(statement)) {
    emitJump(breakTarget);
  } else if (isa<ContinueStmt>(statement)) {
    emitJump(continueTarget);
  } else if (const auto *jump = dyn_cast<GotoStmt>(statement)) {
    if (labels.contains(jump->getLabel()))
      flow.jump(labels[jump->getLabel()]);
    else
      refuse("a kernel can use 'goto' only to go forward, to a label in an enclosing block");
  } else {
    refuseNode(statement);
  }
}

void FunctionEmitter::emitScoped(const Stmt *statement) {
  flow.scope([&] { emitStatement(statement); });
}

void FunctionEmitter::emitBlock(const CompoundStmt *block) {
  auto nextLabel = [](const LabelStmt *label) { return dyn_cast<LabelStmt>(label->getSubStmt()); };
  bool hasLabels = llvm::any_of(block->body(), llvm::IsaPred<LabelStmt>);
  for (const Stmt *statement : block->body()) {
    if (hasLabels)
      allocateAhead(statement);
    for (const auto *label = dyn_cast<LabelStmt>(statement); label; label = nextLabel(label))
      labels[label->getDecl()] = flow.declareTarget();
  }
  for (const Stmt *statement : block->body()) {
    for (const auto *label = dyn_cast<LabelStmt>(statement); label; label = nextLabel(label)) {
      flow.land(labels[label->getDecl()]);
      labels.erase(label->getDecl());
    }
    emitStatement(statement);
  }
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

/// Allocates the variables that a jump may pass over and then use: those with no initialiser.
void FunctionEmitter::allocateAhead(const Stmt *statement) {
  while (const auto *label = dyn_cast<LabelStmt>(statement))
    statement = label->getSubStmt();
  const auto *declarations = dyn_cast<DeclStmt>(statement);
  if (!declarations)
    return;
  for (const Decl *decl : declarations->decls()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    // In C, a jump may pass over an initialiser too.
    if (!variable || !variable->hasLocalStorage() || isLaunchVariable(variable) ||
        (variable->hasInit() && !isa<CXXConstructExpr>(variable->getInit()) && !module.isOpenCl))
      continue;
    At at(*this, variable->getLocation());
    places[variable] = allocatedAhead[variable] =
        allocate(variable->getType(), variable->getName());
  }
}

void FunctionEmitter::emitVariable(const VarDecl *variable) {
  At at(*this, variable->getLocation());
  QualType type = variable->getType();
  const Expr *init = variable->getInit();
  if (isLaunchVariable(variable))
    return;
  if (!variable->hasLocalStorage()) {
    if (!type.isConstant(ast) && !variable->hasExternalStorage())
      emitGlobal(variable);
    return;
  }

  const APValue *value = constantValueOf(variable);
  if (type->isReferenceType()) {
    fullExpression(
        [&] { places[variable] = {addressOf(emitPlace(init)), type->getPointeeType()}; });
  } else if (value && isAggregate(type)) {
    places[variable] = constantObject(variable, *value, type);
  } else {
    Place place = allocatedAhead.lookup(variable);
    if (!place.address)
      place = allocate(type, variable->getName());
    places[variable] = place;
    if (value)
      store(emitConstant(*value, type), place);
    else if (init)
      fullExpression([&] { initialize(place, init); });
    if (type.isDestructedType())
      flow.atScopeExit([this, place, variable] {
        At at(*this, variable->getLocation());
        destroy(place);
      });
  }

  if (const auto *decomposition = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : decomposition->flat_bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        emitVariable(holder);
}

//===----------------------------------------------------------------------===//
// Branches and loops
//===----------------------------------------------------------------------===//

void FunctionEmitter::emitIf(const IfStmt *statement) {
  const Stmt *then = statement->getThen(), *otherwise = statement->getElse();
  if (statement->isConsteval())
    return emitStatement(statement->isNegatedConsteval() ? then : otherwise);
  emitStatement(statement->getInit());
  emitStatement(statement->getConditionVariableDeclStmt());
  if (statement->isConstexpr())
    return emitStatement(*statement->getNondiscardedCase(ast));
  if (std::optional<bool> known = foldCondition(statement->getCond()))
    return emitStatement(*known ? then : otherwise);
  auto emitOtherwise = [&] { emitStatement(otherwise); };
  flow.branch(
      fullCondition(statement->getCond()), [&] { emitStatement(then); },
      otherwise ? ControlFlow::Body(emitOtherwise) : nullptr);
}

void FunctionEmitter::emitLoop(Statements init, const DeclStmt *conditionVariable,
                               const Expr *condition, const Expr *step, Statements body) {
  auto emitCondition = [&] { return fullCondition(condition); };
  auto emitStep = [&] {
    if (step)
      fullExpression([&] { emitIgnored(step); });
  };
  auto emitIteration = [&](ControlFlow::Target exit, ControlFlow::Target next) {
    llvm::SaveAndRestore breaks(breakTarget, exit), continues(continueTarget, next);
    for (const Stmt *statement : body)
      emitStatement(statement);
  };
  // A variable in the condition lives through the step, so the whole iteration is the body.
  auto emitWithVariable = [&](ControlFlow::Target exit, ControlFlow::Target) {
    emitStatement(conditionVariable);
    flow.branch(builder.invert(emitCondition()), [&] { flow.jump(exit); }, nullptr);
    ControlFlow::Target next = flow.declareTarget();
    flow.scope([&] { emitIteration(exit, next); });
    flow.land(next);
    emitStatement(step);
  };
  flow.scope([&] {
    for (const Stmt *statement : init)
      emitStatement(statement);
    if (conditionVariable)
      flow.loop(nullptr, emitWithVariable, nullptr);
    else
      flow.loop(condition ? ControlFlow::Condition(emitCondition) : nullptr, emitIteration,
                emitStep);
  });
}

void FunctionEmitter::emitDo(const DoStmt *statement) {
  auto emitIteration = [&](ControlFlow::Target exit, ControlFlow::Target next) {
    llvm::SaveAndRestore breaks(breakTarget, exit), continues(continueTarget, next);
    emitScoped(statement->getBody());
  };
  if (foldCondition(statement->getCond()).value_or(true))
    return flow.loopAtLeastOnce(emitIteration, [&] { return fullCondition(statement->getCond()); });
  ControlFlow::Target end = flow.declareTarget();
  emitIteration(end, end);
  flow.land(end);
}

namespace {

/// The labels of a switch that stand together, and the statements up to the next label.
struct Section {
  SmallVector<const SwitchCase *, 2> labels;
  SmallVector<const Stmt *> statements;
};

} // namespace

/// The first section has no label, and never runs.
static SmallVector<Section> splitIntoSections(const Stmt *body) {
  SmallVector<Section> sections(1);
  auto add = [&](const Stmt *statement) {
    for (;;) {
      const auto *attributed = dyn_cast<AttributedStmt>(statement);
      const auto *label = dyn_cast<SwitchCase>(attributed ? attributed->getSubStmt() : statement);
      if (!label)
        break;
      if (sections.size() == 1 || !sections.back().statements.empty())
        sections.emplace_back();
      sections.back().labels.push_back(label);
      statement = label->getSubStmt();
    }
    sections.back().statements.push_back(statement);
  };
  if (const auto *block = dyn_cast<CompoundStmt>(body))
    llvm::for_each(block->body(), add);
  else
    add(body);
  return sections;
}

Value FunctionEmitter::emitMatch(const CaseStmt *label, Value value, Sign sign) {
  auto compare = [&](Relation relation, const Expr *bound) {
    int64_t number = bound->EvaluateKnownConstInt(ast).extOrTrunc(64).getSExtValue();
    return builder.compare(relation, value, builder.constant(value.getType(), number), sign);
  };
  if (!label->getRHS())
    return compare(Relation::Equal, label->getLHS());
  Value above = compare(Relation::GreaterOrEqual, label->getLHS());
  return builder.arithmetic(Arithmetic::And, above,
                            compare(Relation::LessOrEqual, label->getRHS()));
}

void FunctionEmitter::emitSwitch(const SwitchStmt *statement) {
  emitStatement(statement->getInit());
  emitStatement(statement->getConditionVariableDeclStmt());
  Value value;
  fullExpression([&] { value = emitScalar(statement->getCond()); });
  Sign sign = signOf(statement->getCond()->getType());

  SmallVector<Section> sections = splitIntoSections(statement->getBody());
  llvm::SmallPtrSet<const SwitchCase *, 8> found;
  SmallVector<Value> matches;
  std::optional<size_t> defaultSection;
  auto either = [&](Value a, Value b) { return a ? builder.arithmetic(Arithmetic::Or, a, b) : b; };
  for (const Section &section : sections) {
    Value match;
    for (const SwitchCase *label : section.labels) {
      found.insert(label);
      if (const auto *valued = dyn_cast<CaseStmt>(label))
        match = either(match, emitMatch(valued, value, sign));
      else
        defaultSection = matches.size();
    }
    matches.push_back(match);
    for (const Stmt *inner : section.statements)
      allocateAhead(inner);
  }
  if (defaultSection) {
    Value elsewhere = builder.boolean(false);
    for (auto [index, match] : llvm::enumerate(matches))
      if (match && index != *defaultSection)
        elsewhere = either(elsewhere, match);
    matches[*defaultSection] = builder.invert(elsewhere);
  }
  for (const SwitchCase *label = statement->getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    if (At at(*this, label->getKeywordLoc()); !found.contains(label))
      refuse("a kernel cannot use a 'case' or 'default' label inside a nested statement");

  llvm::SaveAndRestore breaks(breakTarget, flow.declareTarget());
  flow.sections(ArrayRef(matches).drop_front(), [&](size_t index) {
    for (const Stmt *inner : sections[index + 1].statements)
      emitStatement(inner);
  });
  flow.land(breakTarget);
}

//===----------------------------------------------------------------------===//
// Jumps
//===----------------------------------------------------------------------===//

void FunctionEmitter::emitJump(ControlFlow::Target target) {
  if (target.flag)
    flow.jump(target);
  else
    refuse("a kernel cannot jump out of a statement expression");
}

void FunctionEmitter::emitReturn(const ReturnStmt *statement) {
  const Expr *value = statement->getRetValue();
  QualType type = function.decl->getReturnType();
  mlir::Block &entry = function.getEntry();
  // A return that nothing guards is the only one, and needs no memory.
  bool isDirect = returnedType(type) && builder.getInsertionBlock() == &entry;
  if (returnedType(type) && !isDirect && !returnPlace.address) {
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&entry);
    returnPlace = allocate(type);
  }
  if (value)
    fullExpression([&] {
      if (type->isVoidType())
        emitIgnored(value);
      else if (isDirect)
        returnValue = emit(value, {});
      else
        initialize(returnPlace, value);
    });
  if (isa<KernelOp>(function.op))
    source::ThreadExitOp::create(builder, builder.getLoc());
  emitJump(returnTarget);
}

Value FunctionEmitter::emitStatementExpression(const StmtExpr *expr, const Place &result) {
  llvm::SaveAndRestore returns(returnTarget, {}), breaks(breakTarget, {}),
      continues(continueTarget, {});
  llvm::SaveAndRestore outerLabels(labels, decltype(labels)());
  const CompoundStmt *block = expr->getSubStmt();
  const auto *last = block->body_empty() ? nullptr : dyn_cast<Expr>(block->body_back());
  if (!last || expr->getType()->isVoidType()) {
    emitStatement(block);
    return {};
  }
  Value value;
  flow.scope([&] {
    for (const Stmt *statement : llvm::drop_end(block->body()))
      emitStatement(statement);
    fullExpression([&] { value = emit(last, result); });
  });
  return value;
}

} // namespace dcc
