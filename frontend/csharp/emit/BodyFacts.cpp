// The facts about statements, with the anchors of their subscripts, loops and updates.
#include "frontend/csharp/emit/FactBuilder.h"
#include "llvm/ADT/StringSwitch.h"

namespace dcc::csharp {

using source::StatementKind;

/// What an assignment, a `++` or a `ref` argument changes; else null.
static const Node *findChanged(const Node *node) {
  if (node->is("assignment_expression"))
    return node->get("left");
  bool steps = node->has("++") || node->has("--");
  bool isByReference =
      node->is("argument", "ref_expression") && (node->has("ref") || node->has("out"));
  return steps || isByReference ? node->parts().back() : nullptr;
}

bool isPure(const Node *expression, const Function *function) {
  return !expression->any([&](const Node *node) {
    if (node->is("invocation_expression"))
      return !node->text().starts_with("Math.") && !node->text().starts_with("MathF.");
    const Expr *meaning = function ? function->meanings.lookup(node) : nullptr;
    return findChanged(node) || (meaning && meaning->kind == Expr::Accessor &&
                                 !meaning->function->node->file->isLibrary);
  });
}

namespace {

/// The jumps that cross the edge of a statement.
enum Jump : unsigned { Break = 1, Continue = 2, Far = 4 };

bool isStatement(const Node *node) {
  return node->is("block") || node->kind.ends_with("_statement");
}

StatementKind classify(const Node *statement) {
  return llvm::StringSwitch<StatementKind>(statement->kind)
      .Case("expression_statement", StatementKind::Expression)
      .Case("local_declaration_statement", StatementKind::Declaration)
      .Case("block", StatementKind::Block)
      .Cases({"if_statement", "switch_statement"}, StatementKind::Branch)
      .Cases({"for_statement", "foreach_statement", "while_statement", "do_statement"},
             StatementKind::Loop)
      .Default(StatementKind::Other);
}

/// Whether it needs parentheses beside any operator but those of `allowed`.
bool isLoose(const Node *node, llvm::ArrayRef<StringRef> allowed) {
  if (node->is("binary_expression"))
    return !llvm::is_contained(allowed, node->get("operator")->kind);
  return node->is("conditional_expression", "assignment_expression", "is_pattern_expression");
}

bool isOperand(const Node *node) {
  return !node->parent->is("argument", "variable_declarator", "assignment_expression",
                           "return_statement", "parenthesized_expression");
}

bool waits(const Expr *builtin) {
  StringRef name = builtin->name;
  return name.ends_with("barrier") || name.starts_with("shuffle") || name.starts_with("warp") ||
         name == "ballot";
}

bool readsThreadId(const Expr *builtin) {
  return builtin->name == "ambiguous_id" || builtin->name == "thread_id";
}

bool reaches(const Function *callee, bool (*test)(const Expr *)) {
  return llvm::any_of(findReachable(callee),
                      [&](const Function *inner) { return llvm::any_of(inner->builtins, test); });
}

class BodyRecorder {
public:
  BodyRecorder(FactBuilder &facts, const Function &function) : facts(facts), function(function) {
    for (const Expr *builtin : function.builtins)
      if (waits(builtin))
        synchronizing.insert(builtin->at->begin);
    llvm::DenseMap<const Function *, bool> known;
    for (auto [callee, at] : function.calls) {
      auto [entry, isNew] = known.try_emplace(callee);
      if (isNew) {
        entry->second = reaches(callee, waits);
        calleesReadThreadId |= reaches(callee, readsThreadId);
      }
      if (entry->second)
        synchronizing.insert(at->begin);
    }
  }

  void run(const Node *block) {
    auto op = facts.add<source::BodyOp>(locate(*facts.getContext(), function.member->position()));
    op.setReturnsValue(function.result->kind != Type::Void);
    addThreadIds(op);
    mlir::OpBuilder::InsertionGuard guard(facts);
    facts.setInsertionPointToEnd(op.getBody());
    record(block);
  }

private:
  void addThreadIds(source::BodyOp op) {
    llvm::SmallVector<mlir::Attribute> all, tight;
    for (const Expr *read : llvm::make_filter_range(function.builtins, readsThreadId)) {
      const Node *access = read->syntax->parent;
      if (!access->is("member_access_expression") || access->name() != "X")
        return;
      all.push_back(facts.range(access));
      if (isOperand(access))
        tight.push_back(all.back());
    }
    if (calleesReadThreadId)
      return;
    op.setThreadIdsAttr(facts.getArrayAttr(all));
    op.setTightThreadIdsAttr(facts.getArrayAttr(tight));
  }

  static void split(const Node *node, Node::List &statements, Node::List &parts) {
    for (const Node *child : node->parts())
      if (child->is("switch_body", "switch_section"))
        split(child, statements, parts);
      else
        (isStatement(child) ? statements : parts).push_back(child);
  }

  /// Returns its jumps.
  unsigned record(const Node *node) {
    auto op = facts.add<source::StatementOp>(facts.over(node->file, node->begin, node->end - 1));
    op.setKind(classify(node));
    op.setRangeAttr(facts.range(node));
    auto barrier = synchronizing.lower_bound(node->begin);
    op.setSynchronizes(barrier != synchronizing.end() && *barrier < node->end);
    if (node->is("local_function_statement"))
      return 0;
    mlir::OpBuilder::InsertionGuard guard(facts);
    facts.setInsertionPointToEnd(op.getBody());
    unsigned jumps = llvm::StringSwitch<unsigned>(node->kind)
                         .Case("break_statement", Break)
                         .Case("continue_statement", Continue)
                         .Cases({"return_statement", "goto_statement", "labeled_statement"}, Far)
                         .Default(0);
    Node::List statements, parts;
    split(node, statements, parts);
    for (const Node *inner : statements)
      jumps |= record(inner);
    for (const Node *part : parts)
      addSubscripts(node, part, op.getKind() == StatementKind::Loop ? Node::List{node} : parts);
    for (const Node *part : parts)
      if (node->is("expression_statement") || part->field == "update")
        addUpdate(part);
    op.setStepped(node->get("update") || node->is("foreach_statement"));
    if (node->get("update") && (jumps & ~Continue) == 0)
      addCounter(node, op);
    if (op.getKind() == StatementKind::Loop)
      jumps &= ~(Break | Continue);
    if (node->is("switch_statement"))
      jumps &= ~Break;
    op.setJumps(jumps != 0);
    return jumps;
  }

  static bool isAlwaysRun(const Node *node, const Node *statement) {
    for (; node != statement; node = node->parent) {
      const Node *parent = node->parent;
      bool isLazy = parent->is("conditional_expression", "switch_expression") ||
                    parent->has("&&") || parent->has("||");
      if ((isLazy && node != parent->children[0]) || node->field == "update" ||
          parent->is("switch_section"))
        return false;
    }
    return !statement->is("do_statement");
  }

  /// The names that `roots` declare, or may change.
  static std::set<StringRef> findUnstable(const Node::List &roots) {
    std::set<StringRef> names;
    for (const Node *root : roots)
      root->any([&](const Node *node) {
        const Node *changed =
            node->is("variable_declarator", "declaration_pattern") ? node : findChanged(node);
        while (changed && changed->is("member_access_expression"))
          changed = changed->children[0];
        if (changed && changed->is("tuple_expression"))
          changed->any([&](const Node *part) { return names.insert(part->name()), false; });
        else if (changed)
          names.insert(changed->name());
        return false;
      });
    return names;
  }

  void addSubscripts(const Node *statement, const Node *part, const Node::List &whole) {
    std::optional<std::set<StringRef>> unstable;
    part->any([&](const Node *node) {
      const Expr *element =
          node->is("element_access_expression") ? function.meanings.lookup(node) : nullptr;
      if (element && element->kind == Expr::Element) {
        if (!unstable)
          unstable = findUnstable(whole);
        addSubscript(statement, element, *unstable);
      }
      return false;
    });
  }

  void addSubscript(const Node *statement, const Expr *element,
                    const std::set<StringRef> &unstable) {
    const Node *node = element->syntax, *place = node;
    while (place->parent->is("member_access_expression") &&
           function.meanings.lookup(place->parent) &&
           function.meanings.lookup(place->parent)->kind == Expr::Field)
      place = place->parent;
    llvm::SmallVector<mlir::Attribute> accesses{mlir::LocationAttr(facts.at(node))};
    // An element that is passed on is accessed in the call.
    const Node *user =
        place->parent->is("argument") ? place->parent->parent->parent : place->parent->parent;
    if (user->is("invocation_expression") && user->children[0]->get("name"))
      accesses.push_back(mlir::LocationAttr(facts.at(user->children[0]->get("name"))));
    else if (user->is("invocation_expression"))
      accesses.push_back(mlir::LocationAttr(facts.at(user)));
    auto op = facts.add<source::SubscriptOp>(facts.at(node));
    op.setAccessesAttr(facts.getArrayAttr(accesses));
    bool isChanged = findChanged(place->parent) == place;
    op.setTarget(isChanged);
    const Node *span = node->get("expression"),
               *index = node->get("subscript")->parts()[0]->parts().back();
    if (!isPure(span, &function) || index->text().starts_with("^") ||
        element->operands[0]->kind == Expr::Buffer)
      return;
    bool isStable = !node->any([&](const Node *inner) {
      return inner->is("identifier") && unstable.contains(inner->name());
    });
    op.setSpanAttr(facts.range(span));
    op.setIndexAttr(facts.range(index));
    op.setPure(isPure(index, &function));
    op.setLoose(isLoose(index, {"+", "-", "*", "/", "%", "<<", ">>", ">>>"}));
    op.setLeading(isAlwaysRun(node, statement) && isStable &&
                  (op.getPure() || statement->is("expression_statement")));
    // A zero in a loop's header could keep the loop from ending.
    if (isChanged || classify(statement) == StatementKind::Loop ||
        place->parent->is("member_access_expression"))
      return;
    op.setReadAttr(facts.range(place));
    op.setZero(function.meanings.lookup(place)->type->isNumber() &&
                       function.meanings.lookup(place)->type->size >= 4
                   ? "0"
                   : "default");
    op.setTight(isOperand(place));
    const Node *assignment =
        statement->is("expression_statement") ? statement->children[0] : nullptr;
    if (!assignment || !assignment->has("=") || assignment->get("left")->contains(node))
      return;
    const Expr *target = function.meanings.lookup(assignment->get("left"));
    bool isElement = target && target->kind == Expr::Element;
    const Variable *variable =
        !target ? nullptr : (isElement ? target->operands[0] : target)->variable;
    op.setNeeded(variable && !(isElement && variable->node->parent->is("parameter")));
  }

  void addUpdate(const Node *node) {
    const Node *target = findChanged(node), *amount = node->get("right"),
               *arithmetic = node->get("operator");
    const Expr *place = target ? function.meanings.lookup(target) : nullptr;
    if (!place)
      return;
    StringRef token = arithmetic ? arithmetic->kind.drop_back() : node->has("++") ? "+" : "-";
    if (token.empty() && amount->is("binary_expression") && isPure(target, &function)) {
      arithmetic = amount->get("operator");
      token = arithmetic->kind;
      if (amount->get("left")->text() == target->text())
        amount = amount->get("right");
      else if (amount->get("right")->text() == target->text() && token != "-")
        amount = amount->get("left");
      else
        return;
    }
    StringRef kind = llvm::StringSwitch<StringRef>(token)
                         .Case("+", "Add")
                         .Case("-", "Sub")
                         .Case("&", "And")
                         .Case("|", "Or")
                         .Case("^", "Xor")
                         .Default("");
    if (kind.empty())
      return;
    bool readsTarget =
        amount && amount->any([&](const Node *inner) { return inner->text() == target->text(); });
    source::UpdateOp::create(
        facts, facts.at(place->at), kind, facts.at(arithmetic ? arithmetic : node),
        facts.range(node), facts.range(target), facts.range(amount),
        amount && isLoose(amount, {"*"}),
        place->type->isNumber() && place->type->size >= 4 && !place->isProperty && !readsTarget);
  }

  /// Looks for `for (int k = first; k < bound; k++)`, whose body leaves `k` alone.
  void addCounter(const Node *loop, source::StatementOp op) {
    const Node *declarator = findCounter(loop, function);
    if (!declarator)
      return;
    op.setCounterAttr(facts.range(declarator->get("name")));
    op.setFirstAttr(facts.range(declarator->after("=")));
    op.setLoose(isLoose(declarator->after("="), {"+", "-", "*", "/", "%"}));
    op.setStepAttr(facts.range(loop->get("update")));
  }

  static const Node *findCounter(const Node *loop, const Function &function) {
    const Node *declaration = loop->find("variable_declaration"), *test = loop->get("condition"),
               *step = loop->get("update");
    if (!declaration || declaration->parts().size() != 2 || !test ||
        !(test->has("<") || test->has("<=")) || loop->has(","))
      return nullptr;
    const Node *declarator = declaration->parts()[1], *changed = findChanged(step);
    StringRef name = declarator->name();
    bool isByOne = step->has("++") || (step->has("+=") && step->get("right")->text() == "1");
    const Expr *counter = changed ? function.meanings.lookup(changed) : nullptr;
    if (!isByOne || !counter || changed->text() != name || test->children[0]->text() != name ||
        !declarator->after("=") ||
        !llvm::is_contained({Type::Int, Type::Long}, counter->type->kind) ||
        findUnstable({loop->get("body")}).contains(name))
      return nullptr;
    return declarator;
  }

  FactBuilder &facts;
  const Function &function;
  /// The offsets of the calls that reach a barrier or a warp operation.
  std::set<unsigned> synchronizing;
  bool calleesReadThreadId = false;
};

} // namespace

void recordBody(FactBuilder &facts, const Function &function) {
  if (const Node *block = function.node->find("block"))
    BodyRecorder(facts, function).run(block);
}

} // namespace dcc::csharp
