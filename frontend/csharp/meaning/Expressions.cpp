// The kinds of expression, and the pieces that they are made of.
#include "frontend/csharp/meaning/Binder.h"
#include "frontend/csharp/meaning/Constants.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcc::csharp {

Binder::Binder(Program &program, Function &function)
    : program(program), context(function.context), function(&function) {}

const Node *findLandmark(const Node *node) {
  if (node->is("invocation_expression"))
    return findLandmark(node->children.front());
  const Node *token = node->get(node->is("member_access_expression") ? "name" : "operator");
  return token ? token : node;
}

Expr *Binder::make(Expr::Kind kind, const Type *type, const Node *node, Operands operands) {
  Expr *expr = &program.expressions.emplace_back(
      Expr{kind, type, node, findLandmark(node), std::move(operands)});
  expr->isSimple = llvm::is_contained({Expr::Literal, Expr::Field, Expr::Unary, Expr::Binary,
                                       Expr::Convert, Expr::Conditional},
                                      kind) &&
                   !isChecked &&
                   llvm::all_of(expr->operands, [](const Expr *item) { return item->isSimple; });
  return expr;
}

const Expr *Binder::literal(const Type *type, const Node *node, Constant value) {
  Expr *expr = make(Expr::Literal, type, node);
  expr->value = std::move(value);
  return expr;
}

const Expr *Binder::integer(const Node *node, int64_t value) {
  return literal(type(Type::Int), node, {value});
}

const Expr *Binder::fail(const Node *node, const Twine &message) {
  if (!std::exchange(hasFailed, true))
    program.error(function, node, message);
  return make(Expr::Error, type(Type::Error), node);
}

const Expr *Binder::refuse(const Node *node) {
  std::string words = node->kind.str();
  std::ranges::replace(words, '_', ' ');
  std::string what =
      llvm::StringSwitch<std::string>(node->kind)
          .Cases({"try_statement", "throw_statement", "throw_expression"}, "exceptions")
          .Case("query_expression", "LINQ")
          .Case("await_expression", "'await'")
          .Cases({"lambda_expression", "anonymous_method_expression"}, "lambdas or delegates")
          .Cases({"stackalloc_expression", "implicit_stackalloc_expression"},
                 "'stackalloc', which allocates; a local array is written 'T[] a = { ... };'")
          .Cases({"array_creation_expression", "implicit_array_creation_expression"},
                 "'new' to allocate an array; a local one is written 'T[] a = { ... };'")
          .Case("anonymous_object_creation_expression", "'new' to allocate an object")
          .Case("null_literal", "'null'")
          .Case("conditional_access_expression", "'?.', since nothing in it can be null")
          .Cases({"fixed_statement", "prefix_unary_expression"}, "pointers")
          .Default("this " + words);
  return fail(node, "a kernel cannot use " + what);
}

const Type *Binder::usable(const Type *type, const Node *node) {
  hasFailed |= type->kind == Type::Error;
  std::optional<Type::Flaw> flaw = program.layOut(type);
  if (!flaw)
    return type;
  std::string reason = flaw->reason;
  if (const Type *culprit = flaw->culprit; culprit && !flaw->member.empty())
    reason = "its member " + quote(flaw->member) + " is a " + quote(culprit->name);
  else if (culprit && culprit->declaration && culprit->declaration->node()->has("interface"))
    reason = "it makes no calls through an interface";
  else if (culprit && culprit->declaration && !culprit->declaration->node()->problem)
    reason = "a class needs allocation and virtual calls; use a struct";
  bool isFirst = !hasFailed;
  const Expr *error = fail(node, "a kernel cannot use " + quote(type->name) + ": " + reason);
  if (isFirst && flaw->position.file && !flaw->position.file->isLibrary) {
    auto &notes = program.messages.all.back().notes;
    notes.emplace(notes.begin(), flaw->position, "the cause is here");
  }
  return error->type;
}

const Type *Binder::bindType(const Node *node) {
  return usable(program.resolve(node, context), node);
}

const Expr *Binder::bindLiteral(const Node *node) {
  if (node->is("boolean_literal"))
    return literal(type(Type::Bool), node, {node->text() == "true"});
  if (node->is("character_literal"))
    return literal(type(Type::Char), node, {node->file->characters.at(node->begin)});
  if (node->is("string_literal")) {
    auto found = node->file->strings.find(node->begin);
    if (found == node->file->strings.end() || !node->text().ends_with("\""))
      return fail(node, "a kernel cannot use this string");
    return literal(type(Type::String), node, {0, 0, found->second});
  }
  std::optional<Number> number = parseNumber(node->text(), node->is("real_literal"));
  if (!number)
    return fail(node, "no type of a kernel has the value " + node->text());
  return literal(type(number->kind), node, number->value);
}

const Expr *Binder::bindNode(const Node *node) {
  using Handler = const Expr *(Binder::*)(const Node *);
  Handler handler =
      llvm::StringSwitch<Handler>(node->kind)
          .Cases({"identifier", "generic_name"}, &Binder::bindName)
          .Cases({"integer_literal", "real_literal", "boolean_literal", "character_literal",
                  "string_literal"},
                 &Binder::bindLiteral)
          .Cases({"member_access_expression", "qualified_name"}, &Binder::bindMemberAccess)
          .Case("this", &Binder::self)
          .Case("element_access_expression", &Binder::bindElement)
          .Case("invocation_expression", &Binder::bindInvocation)
          .Cases({"prefix_unary_expression", "postfix_unary_expression"}, &Binder::bindUnary)
          .Case("binary_expression", &Binder::bindBinary)
          .Case("assignment_expression", &Binder::bindAssignment)
          .Case("conditional_expression", &Binder::bindConditional)
          .Case("switch_expression", &Binder::bindSwitchExpression)
          .Cases({"is_pattern_expression", "is_expression"}, &Binder::bindIs)
          .Case("tuple_expression", &Binder::bindTuple)
          .Case("with_expression", &Binder::bindWith)
          .Default(nullptr);
  if (handler)
    return (this->*handler)(node);
  if (node->is("parenthesized_expression"))
    return bind(node->children[1]);
  if (node->is("predefined_type"))
    return entity({program.resolve(node, context)}, node);
  if (node->is("alias_qualified_name"))
    return entity(program.findEntity(node, context), node);
  if (node->is("cast_expression")) {
    const Type *to = bindType(node->get("type"));
    return cast(bind(node->get("value")), to, node);
  }
  if (node->is("checked_expression")) {
    llvm::SaveAndRestore mode(isChecked, node->has("checked"));
    return read(bind(node->parts()[0]));
  }
  if (node->is("sizeof_expression"))
    return integer(node, bindType(node->get("type"))->size);
  if (node->is("object_creation_expression"))
    return bindCreation(node, program.resolve(node->get("type"), context));
  const Expr *untyped = make(Expr::Untyped, type(Type::Void), node);
  if (node->is("default_expression") && node->get("type"))
    return giveType(untyped, bindType(node->get("type")));
  if (node->is("default_expression", "implicit_object_creation_expression", "collection_expression",
               "initializer_expression", "array_creation_expression",
               "implicit_array_creation_expression"))
    return untyped;
  return refuse(node);
}

const Expr *Binder::bind(const Node *node) {
  const Expr *expr = bindNode(node);
  hasFailed |= expr->type->kind == Type::Error;
  if (function)
    function->meanings[node] = expr;
  return expr;
}

const Expr *Binder::read(const Expr *expr) {
  if (expr->kind == Expr::Accessor && expr->function->node->has("set"))
    return fail(expr->at, "this property has no getter");
  if (expr->kind == Expr::Accessor) {
    Expr *getter = &program.expressions.emplace_back(*expr);
    return finishCall(getter);
  }
  if (expr->kind == Expr::Methods)
    return fail(expr->at, quote(expr->at->text()) + " is a method, and a kernel has no delegates");
  if (expr->kind == Expr::TypeName || expr->kind == Expr::Namespace)
    return fail(expr->at, quote(expr->syntax->text()) + " is not a value that dcc knows");
  return expr;
}

const Expr *Binder::bindValue(const Node *node) {
  const Expr *value = read(bind(node));
  if (value->kind == Expr::Untyped && value->syntax->kind.ends_with("array_creation_expression"))
    return refuse(value->syntax);
  if (value->type->kind == Type::Void)
    return fail(node, value->kind == Expr::Untyped ? "nothing here tells the type of this"
                                                   : "this has no value");
  return value;
}

const Expr *Binder::bindConstant(const Node *node, const Type *type) {
  const Expr *value = type ? bindAs(node, type) : bindValue(node);
  return value->kind == Expr::Literal ? value : fail(node, "this must be a constant");
}

const Type *Binder::findCommonType(const Operands &values) {
  const Type *best = nullptr;
  llvm::SmallSetVector<const Type *, 4> candidates;
  for (const Expr *value : values)
    if (value->type->kind != Type::Void)
      candidates.insert(value->type);
  for (const Type *candidate : candidates)
    if (llvm::all_of(values, [&](const Expr *value) { return converts(value, candidate); }) &&
        (!best || converts(best, candidate)))
      best = candidate;
  return best;
}

const Expr *Binder::conditional(const Node *node, const Expr *test, const Expr *yes,
                                const Expr *no) {
  if (test->kind == Expr::Literal && yes->kind == Expr::Literal && no->kind == Expr::Literal)
    return test->value.integer ? yes : no;
  if (yes->type->kind == Type::String)
    return fail(node, "a kernel cannot use strings");
  for (const Expr *arm : {yes, no})
    if (isTransient(arm) && arm->kind != Expr::Name)
      return fail(arm->syntax, "a local array must be in a variable before it can be chosen");
  return make(Expr::Conditional, yes->type, node, {test, yes, no});
}

const Expr *Binder::bindConditional(const Node *node) {
  const Expr *test = bindAs(node->get("condition"), type(Type::Bool));
  const Expr *yes = read(bind(node->get("consequence"))),
             *no = read(bind(node->get("alternative")));
  const Expr *arms =
      make(Expr::Untyped, type(Type::Void), node, {test, yes, literal(test->type, node, {1}), no});
  const Type *common = findCommonType({yes, no});
  return common ? chooseArm(arms, common) : arms;
}

const Expr *Binder::sequence(const Node *node, Operands steps) {
  const Type *last = steps.back()->type;
  return make(Expr::Sequence, last, node, std::move(steps));
}

const Expr *Binder::name(const Variable *variable, const Node *node) {
  if (variable->constant)
    return literal(variable->constant->type, node, variable->constant->value);
  if (function && variable->owner != function)
    function->captures.insert(variable);
  Expr *expr = make(Expr::Name, variable->type, node);
  expr->variable = variable;
  expr->isSimple = variable->storage == Variable::Own;
  return expr;
}

const Expr *Binder::startVariable(const Variable *variable, const Expr *value, const Node *node) {
  Expr *binding = make(Expr::Bind, type(Type::Void), node, {value});
  binding->variable = variable;
  return binding;
}

const Expr *Binder::keep(const Expr *expr, Operands &steps, bool asPlace) {
  if (!asPlace && expr->kind == Expr::Literal)
    return expr;
  Variable *kept = &program.variables.emplace_back(
      Variable{"", expr->type, expr->syntax, function, asPlace ? Variable::Alias : Variable::Own});
  kept->isTemporary = true;
  kept->isTransient = isTransient(expr);
  steps.push_back(startVariable(kept, expr, expr->syntax));
  Expr *result = make(Expr::Name, expr->type, expr->syntax);
  result->variable = kept;
  result->at = expr->at;
  result->isSimple = !asPlace;
  return result;
}

} // namespace dcc::csharp
