// Patterns, and the expressions and statements that choose by them.
#include "frontend/csharp/meaning/Binder.h"

#include <cmath>

namespace dcc::csharp {

const Expr *Binder::bindPattern(const Node *node, const Expr *subject) {
  const Expr *always = literal(type(Type::Bool), node, {1});
  Node::List parts = node->parts();
  if (node->is("discard"))
    return always;
  if (node->is("parenthesized_pattern"))
    return bindPattern(parts[0], subject);
  if (node->is("negated_pattern"))
    return operate(Operator::Invert, bindPattern(parts[0], subject), node);
  if (node->is("and_pattern", "or_pattern")) {
    const Expr *first = bindPattern(parts[0], subject);
    return logical(node->is("and_pattern"), first, bindPattern(parts[1], subject), node);
  }
  if (node->is("declaration_pattern", "var_pattern")) {
    const Node *declared = node->get("type");
    if (declared && !declared->is("implicit_type") &&
        !isSameType(bindType(declared), subject->type))
      return fail(declared, "a kernel cannot test a value's type");
    Operands steps;
    assignParts(bindTarget(parts.back(), declared ? declared : node, steps), subject, steps);
    steps.push_back(always);
    return sequence(node, steps);
  }
  if (node->is("relational_pattern"))
    return binary(node->children[0]->kind, subject, bindConstant(parts[0], subject->type), node);
  if (node->is("constant_pattern", "type_pattern"))
    node = parts[0];
  if (node->kind.ends_with("_pattern") || subject->type->isAggregate())
    return fail(node, "a kernel can match only constants, relations and variables");
  const Expr *value = bindConstant(node, subject->type);
  // Unlike `==`, a pattern finds a NaN.
  if (std::isnan(value->value.real))
    return binary("!=", subject, subject, node);
  return binary("==", subject, value, node);
}

const Expr *Binder::bindCase(const Node *arm, const Expr *subject) {
  const Expr *test = bindPattern(arm->parts()[0], subject);
  if (const Node *guard = arm->find("when_clause"))
    return logical(/*isAnd=*/true, test, bindAs(guard->parts()[0], type(Type::Bool)), guard);
  return test;
}

const Expr *Binder::bindIs(const Node *node) {
  Operands steps;
  const Expr *subject = keep(bindValue(node->children[0]), steps);
  steps.push_back(bindPattern(node->children.back(), subject));
  return sequence(node, steps);
}

const Expr *Binder::chooseArm(const Expr *arms, const Type *type) {
  const Node *node = arms->syntax;
  llvm::ArrayRef<const Expr *> rest = arms->operands;
  Operands values;
  for (size_t arm = 1; arm < rest.size(); arm += 2)
    values.push_back(convert(rest[arm], type));
  const Expr *result = nullptr;
  for (size_t arm = values.size(); arm-- > 0;) {
    const Expr *test = rest[2 * arm];
    if (!result && test->kind == Expr::Literal && test->value.integer)
      result = values[arm];
    else
      result = conditional(node, test, values[arm],
                           result ? result : trap(node, type, "no arm of a switch matched"));
  }
  // An odd operand at the end computes the subject.
  return rest.size() % 2 ? sequence(node, {rest.back(), result}) : result;
}

const Expr *Binder::bindSwitchExpression(const Node *node) {
  Operands steps, arms, values;
  const Expr *subject = keep(bindValue(node->children[0]), steps);
  if (!scope)
    return fail(node, "this must be a constant");
  for (const Node *arm : node->findAll("switch_expression_arm")) {
    NameScope *outer =
        std::exchange(scope, &program.scopes.emplace_back(NameScope{scope, scope->block}));
    arms.push_back(bindCase(arm, subject));
    values.push_back(arms.emplace_back(read(bind(arm->children.back()))));
    scope = outer;
  }
  if (arms.empty())
    return fail(node, "this switch has no arm");
  arms.push_back(steps.empty() ? subject : steps[0]);
  const Expr *untyped = make(Expr::Untyped, type(Type::Void), node, arms);
  const Type *common = findCommonType(values);
  return common ? chooseArm(untyped, common) : untyped;
}

namespace {

struct Section {
  Node::List labels, statements;
};

/// The grammar gives each label a section of its own.
std::vector<Section> findSections(const Node *body) {
  std::vector<Section> sections;
  for (const Node *label : body->findAll("switch_section")) {
    if (sections.empty() || !sections.back().statements.empty())
      sections.emplace_back();
    sections.back().labels.push_back(label);
    const auto *colon = llvm::find(label->children, label->find(":"));
    sections.back().statements.append(colon + 1, label->children.end());
  }
  return sections;
}

/// Whether `jump` is a `goto case` or a `goto default` to one of the labels.
bool leadsTo(const Node *jump, const Section &section) {
  return jump->is("goto_statement") && llvm::any_of(section.labels, [&](const Node *label) {
           if (jump->has("default") || label->has("default"))
             return jump->has("default") && label->has("default");
           return jump->has("case") && !label->find("when_clause") &&
                  jump->parts()[0]->text() == label->parts()[0]->text();
         });
}

} // namespace

const Statement *Binder::bindSwitch(const Node *node) {
  Operands steps;
  const Expr *subject = keep(bindValue(node->get("value")), steps);
  std::vector<Section> sections = findSections(node->get("body"));
  Statement *result = statement(Statement::Switch, node);
  std::vector<std::pair<const Expr *, size_t>> cases;
  const Expr *choice = integer(node, -1);
  NameScope *shared = scope;
  ++switches;
  for (auto [index, section] : llvm::enumerate(sections)) {
    // A label's variables belong to its section, and a statement's to the whole switch.
    scope = &program.scopes.emplace_back(NameScope{shared, shared->block});
    for (const Node *label : section.labels)
      if (label->has("default"))
        choice = integer(label, index);
      else
        cases.emplace_back(bindCase(label, subject), index);
    Node::List statements = section.statements;
    bool fallsThrough = !statements.empty() && index + 1 < sections.size() &&
                        leadsTo(statements.back(), sections[index + 1]);
    if (fallsThrough)
      statements.pop_back();
    result->children.push_back(inBlock(section.labels[0], [&] {
      bindStatements(statements);
      for (const auto &entry : scope->variables)
        shared->variables[entry.first()] = entry.second;
      llvm::append_range(shared->block->variables, std::exchange(scope->block->variables, {}));
    }));
    if (!fallsThrough && canComplete(result->children.back()))
      fail(section.labels[0], "control cannot fall out of this section; end it with 'break'");
  }
  --switches;
  scope = shared;
  result->hasDefault = choice->value.integer >= 0;
  for (auto [test, index] : llvm::reverse(cases)) {
    result->hasDefault |= test->kind == Expr::Literal && test->value.integer;
    choice = conditional(node, test, integer(node, index), choice);
  }
  steps.push_back(choice);
  result->value = sequence(node, steps);
  return result;
}

} // namespace dcc::csharp
