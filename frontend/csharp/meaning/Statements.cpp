// Statements, and the bodies of functions.
#include "frontend/csharp/meaning/Binder.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcc::csharp {

static bool has(const Statement *statement, Statement::Kind jump) {
  bool isCaught = statement->kind == Statement::Loop || statement->kind == Statement::DoLoop ||
                  (statement->kind == Statement::Switch && jump == Statement::Break);
  return statement->kind == jump ||
         (!isCaught && llvm::any_of(statement->children,
                                    [&](const Statement *child) { return has(child, jump); }));
}

bool canComplete(const Statement *statement) {
  const std::vector<const Statement *> &children = statement->children;
  const Expr *test = statement->value;
  bool isDecided = !test || test->kind == Expr::Literal;
  bool isAlways = isDecided && (!test || test->value.integer);
  auto breaks = [&] {
    return llvm::any_of(children, [](auto *child) { return has(child, Statement::Break); });
  };
  switch (statement->kind) {
  case Statement::Block: {
    bool isReached = true;
    for (const Statement *child : children)
      isReached = child->kind == Statement::Label || (isReached && canComplete(child));
    return isReached;
  }
  case Statement::If:
    return ((!isDecided || isAlways) && canComplete(children[0])) ||
           (!isAlways && (children.size() == 1 || canComplete(children[1])));
  case Statement::Loop:
    return !isAlways || breaks();
  case Statement::DoLoop:
    return breaks() ||
           (!isAlways && (canComplete(children[0]) || has(children[0], Statement::Continue)));
  case Statement::Switch:
    return !statement->hasDefault || breaks();
  default:
    return statement->kind == Statement::Evaluate || statement->kind == Statement::Label;
  }
}

Statement *Binder::statement(Statement::Kind kind, const Node *node, const Expr *value) {
  return &program.statements.emplace_back(Statement{kind, node, value});
}

Statement *Binder::inBlock(const Node *node, llvm::function_ref<void()> fill) {
  Statement *block = statement(Statement::Block, node);
  const NameScope *outer = scope ? scope : function->scope;
  llvm::SaveAndRestore inner(scope, &program.scopes.emplace_back(NameScope{outer, block}));
  fill();
  return block;
}

Variable *Binder::declare(StringRef name, const Type *type, const Node *node) {
  Variable *variable =
      &program.variables.emplace_back(Variable{name.str(), usable(type, node), node, function});
  if (!scope) {
    fail(node, "this must be a constant");
    return variable;
  }
  if (!name.empty() && !scope->variables.try_emplace(name, variable).second)
    fail(node, quote(name) + " is declared twice");
  scope->block->variables.push_back(variable);
  return variable;
}

void Binder::bindDeclaration(const Node *node, bool isConstant) {
  const Node *written = node->get("type");
  while (written->is("scoped_type"))
    written = written->get("type");
  bool isReference = written->is("ref_type");
  bool isInferred = (isReference ? written->get("type") : written)->is("implicit_type");
  const Type *declared = isInferred ? nullptr : program.resolve(written, context);
  for (const Node *item : node->findAll("variable_declarator")) {
    const Node *initializer = item->after("="), *at = item->children[0];
    if (!initializer && (isInferred || isConstant || isReference)) {
      declare(item->name(), fail(at, "this needs an initialiser")->type, at);
      continue;
    }
    if (isConstant) {
      const Expr *value = bindConstant(initializer, declared);
      scope->variables[item->name()] = &program.variables.emplace_back(Variable{
          .name = "", .type = value->type, .node = at, .owner = function, .constant = value});
      continue;
    }
    if (initializer && !item->get("name")) {
      Operands steps;
      const Expr *target = bindTarget(at, written, steps);
      assignParts(target, bindValue(initializer), steps);
      if (!steps.empty())
        evaluate(sequence(item, steps));
      continue;
    }
    if (isReference && initializer->is("ref_expression"))
      initializer = initializer->children[1];
    // What is wrong with `new C()` says more than what is wrong with `C`.
    const Expr *value = nullptr;
    if (initializer)
      value = declared && !isReference ? bind(initializer) : bindValue(initializer);
    const Type *type = usable(declared ? declared : value->type, written);
    if (isReference && (!value->isPlace() || !isSameType(value->type, type)))
      fail(initializer, "this is not a place of type " + quote(type->name));
    else if (isReference && !written->has("readonly"))
      requireWritable(value, /*isIndirect=*/true);
    if (!isReference)
      value = value ? convert(value, type) : zeroOf(type, at);
    Variable *variable =
        declare(item->name(), hasFailed && !declared ? this->type(Type::Error) : type, at);
    variable->storage = isReference ? Variable::Reference : Variable::Own;
    variable->isReadOnly = written->has("readonly");
    variable->isTransient = isTransient(value);
    evaluate(startVariable(variable, value, at));
  }
}

const Statement *Binder::bindEmbedded(const Node *node) {
  return inBlock(node,
                 [&] { bindStatements(node->is("block") ? node->parts() : Node::List{node}); });
}

const Statement *Binder::bindLoopBody(const Node *node, llvm::function_ref<void()> prologue) {
  llvm::SaveAndRestore inLoop(loops, loops + 1);
  if (!prologue)
    return bindEmbedded(node);
  return inBlock(node, [&] {
    prologue();
    add(bindEmbedded(node));
  });
}

void Binder::bindLoop(const Node *node) {
  Statement *loop = statement(node->is("do_statement") ? Statement::DoLoop : Statement::Loop, node);
  Operands steps;
  for (const Node *part : node->parts()) {
    if (part->is("variable_declaration"))
      bindDeclaration(part, /*isConstant=*/false);
    else if (part->field == "initializer")
      evaluate(read(bind(part)));
    else if (part->field == "condition")
      loop->value = bindAs(part, type(Type::Bool));
    else if (part->field == "update")
      steps.push_back(read(bind(part)));
    else
      loop->children = {bindLoopBody(part)};
  }
  if (!steps.empty())
    loop->step = sequence(node, steps);
  add(loop);
}

void Binder::bindForEach(const Node *node) {
  const Node *written = node->get("type"), *left = node->get("left");
  const Expr *source = bindValue(node->get("right"));
  if (const std::vector<Field> &fields = source->type->fields;
      fields.size() == 1 && fields[0].count)
    source = buffer(source, fields[0], node);
  if (source->type->kind != Type::Span || !written || !left->is("identifier") ||
      node->has("await")) {
    fail(node, "in a kernel, 'foreach' takes one variable and a span or an array");
    return;
  }
  auto define = [&](const Expr *value, StringRef variableName, Variable::Storage storage) {
    Variable *variable = declare(variableName, value->type, left);
    variable->storage = storage;
    variable->isTransient = isTransient(value);
    evaluate(startVariable(variable, value, left));
    return variable;
  };
  const Expr *span = name(define(source, "", Variable::Own), node);
  const Expr *index = name(define(integer(node, 0), "", Variable::Own), node);
  Statement *loop =
      statement(Statement::Loop, node, operate(Operator::Less, index, length(span, node), node));
  loop->step = assign(index, operate(Operator::Add, index, integer(node, 1), node), node);
  loop->children = {bindLoopBody(node->get("body"), [&] {
    const Expr *element = make(Expr::Element, source->type->element, left, {span, index});
    bool isReference = written->is("ref_type");
    bool isReadOnly = !isReference || written->has("readonly");
    if (!isReadOnly && source->type->isReadOnly)
      fail(written, "the elements of a read-only span cannot be changed");
    if (!isReference && !written->is("implicit_type"))
      element = cast(element, bindType(written), left);
    define(element, left->name(), isReference ? Variable::Reference : Variable::Own)->isReadOnly =
        isReadOnly;
  })};
  add(loop);
}

void Binder::bindReturn(const Node *node, const Node *value) {
  const Expr *result = nullptr;
  if (!value != (function->result->kind == Type::Void)) {
    fail(node, value ? "this method returns nothing" : "this method must return a value");
  } else if (value && function->returnsReference) {
    result = bindValue(value->is("ref_expression") ? value->children[1] : value);
    if (!result->isPlace() || !isSameType(result->type, function->result))
      fail(value, "this is not a place of type " + quote(function->result->name));
    else if (!function->returnsReadOnly)
      requireWritable(result, /*isIndirect=*/true);
    for (const Expr *part = result; part->kind == Expr::Field || part->kind == Expr::Element;)
      if (part = part->operands[0]; isTransient(part))
        fail(value, "a local array ends with its method, so it cannot be returned");
    result = make(Expr::Address, result->type, value, {result});
  } else if (value) {
    result = bindAs(value, function->result);
    if (isTransient(result))
      fail(value, function->member->isStored()
                      ? "the elements of a static array must be constant numbers"
                      : "a local array ends with its method, so it cannot be returned");
  }
  add(statement(Statement::Return, node, result));
}

/// The statement with that label which comes later in a block around `jump`; else null.
static const Node *findLabel(const Node *jump) {
  for (const Node *inner = jump; inner->parent && !inner->is("local_function_statement");
       inner = inner->parent)
    for (const Node *other : inner->parent->children)
      if (other->is("labeled_statement") && other->begin > jump->begin &&
          other->children[0]->text() == jump->parts()[0]->text())
        return other;
  return nullptr;
}

void Binder::bindJump(const Node *node) {
  if (!node->is("goto_statement")) {
    bool breaks = node->is("break_statement");
    if (loops + (breaks ? switches : 0) == 0)
      fail(node, "this is not in a loop");
    return add(statement(breaks ? Statement::Break : Statement::Continue, node));
  }
  Statement *jump = statement(Statement::Goto, node);
  if (node->has("case") || node->has("default") || node->parts().empty())
    fail(node, "in a kernel, this can only end a section and lead to the next");
  else if (jump->target = findLabel(node); !jump->target)
    fail(node, "in a kernel, 'goto' leads only forward, to a label in a block around it");
  add(jump);
}

void Binder::bindStatement(const Node *node) {
  hasFailed = false;
  Node::List parts = node->parts();
  if (node->is("expression_statement")) {
    evaluate(read(bind(parts[0])));
  } else if (node->is("local_declaration_statement") && !node->has("using")) {
    bindDeclaration(node->find("variable_declaration"), node->has("const"));
  } else if (node->is("if_statement")) {
    Statement *branch = statement(Statement::If, node, bindAs(parts[0], type(Type::Bool)));
    for (const Node *arm : llvm::drop_begin(parts))
      branch->children.push_back(bindEmbedded(arm));
    add(branch);
  } else if (node->is("for_statement", "while_statement", "do_statement")) {
    add(inBlock(node, [&] { bindLoop(node); }));
  } else if (node->is("foreach_statement")) {
    add(inBlock(node, [&] { bindForEach(node); }));
  } else if (node->is("switch_statement")) {
    add(inBlock(node, [&] { add(bindSwitch(node)); }));
  } else if (node->is("return_statement")) {
    bindReturn(node, parts.empty() ? nullptr : parts[0]);
  } else if (node->is("break_statement", "continue_statement", "goto_statement")) {
    bindJump(node);
  } else if (node->is("labeled_statement")) {
    add(statement(Statement::Label, node));
    bindStatement(parts[1]);
  } else if (node->is("checked_statement", "unsafe_statement")) {
    llvm::SaveAndRestore mode(isChecked, node->has("unsafe") ? isChecked : node->has("checked"));
    add(bindEmbedded(parts[0]));
  } else if (node->is("block")) {
    add(bindEmbedded(node));
  } else if (!node->is("empty_statement", "local_function_statement")) {
    refuse(node);
    // It may well be what ends the method.
    add(statement(Statement::Return, node));
  }
}

void Binder::bindStatements(const Node::List &nodes) {
  for (const Node *node : nodes)
    if (node->is("local_function_statement"))
      scope->functions[node->name()] = program.addLocalFunction(node, context);
  for (const Node *node : nodes)
    bindStatement(node);
}

bool Binder::checkSignature() {
  const Node *node = function->member->node;
  if (node->problem) {
    program.messages.error(node->problem->position, node->problem->text);
    return false;
  }
  const Node *at = function->calledAt ? function->calledAt : node;
  const Function *caller = function->caller;
  if (node->has("async"))
    program.error(caller, at, "a kernel cannot call an async method");
  else if (!function->member->isStored() && !function->node->get("body") &&
           !function->node->find("arrow_expression_clause") &&
           function->member->kind != Member::Constructor)
    program.error(caller, at,
                  "a kernel cannot call " + quote(function->member->name) + ", which has no body");
  else
    return true;
  return false;
}

void Binder::bindBody() {
  if (!checkSignature())
    return;
  const Node *node = function->node, *arrow = node->find("arrow_expression_clause");
  function->body = inBlock(node, [&] {
    if (function->self)
      scope->variables["<this>"] = function->self;
    for (const Parameter &parameter : function->parameters)
      if (!scope->variables.try_emplace(parameter.variable->name, parameter.variable).second)
        fail(parameter.variable->node, quote(parameter.variable->name) + " is declared twice");
    declareSharedArrays();
    if (function->member->kind == Member::Constructor)
      evaluate(constructorPrologue());
    if (function->member->isStored())
      bindReturn(function->member->declarator, function->member->getInitializer());
    else if (arrow && function->result->kind == Type::Void)
      evaluate(read(bind(arrow->children[1])));
    else if (arrow)
      bindReturn(arrow, arrow->children[1]);
    else if (const Node *block = node->find("block"))
      add(bindEmbedded(block));
  });
  hasFailed = false;
  if (function->result->kind != Type::Void && canComplete(function->body))
    fail(node->get("name") ? node->get("name") : node, "not every path returns a value");
}

} // namespace dcc::csharp
