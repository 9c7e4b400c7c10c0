// The making of structs, tuples and arrays.
#include "frontend/csharp/meaning/Binder.h"

namespace dcc::csharp {

void Binder::initialize(const Expr *object, const Node *initializer, Operands &steps) {
  for (const Node *item : initializer->parts()) {
    if (initializer->is("with_expression") && !item->is("with_initializer"))
      continue;
    const Node *left = item->children.empty() ? item : item->children[0], *right = item->after("=");
    if (!right || !left->is("identifier")) {
      fail(item, "this must set a member by its name");
      return;
    }
    const Expr *target = member(object, left->name(), left, left);
    if (target->kind != Expr::Field && target->kind != Expr::Accessor)
      fail(left, quote(left->name()) + " cannot be set");
    else if (right->is("initializer_expression") && target->kind == Expr::Field)
      initialize(target, right, steps);
    else
      steps.push_back(assign(target, bind(right), item));
  }
}

const Expr *Binder::bindCreation(const Node *node, const Type *created) {
  if (created->kind == Type::Foreign || created->kind == Type::String)
    return fail(node, "a kernel cannot use 'new' to allocate a " + quote(created->name) +
                          "; it can make only structs");
  created = usable(created, node);
  Arguments arguments = bindArguments(node->find("argument_list"));
  const Expr *zero = zeroOf(created, node);
  Program::Found found = program.findMembers(created, ".ctor");
  const Expr *constructors = found ? methodsOf(found, node, node) : nullptr;
  Candidate chosen = found ? choose(constructors, arguments) : Candidate();
  // Optional parameters do not make `new S()` call a constructor.
  if (arguments.empty() && chosen.function && !chosen.function->parameters.empty())
    chosen = {};
  if (!chosen.function && !arguments.empty())
    return found ? explainMismatch(constructors, arguments)
                 : fail(node, quote(created->name) + " has no constructor that takes arguments");
  const Node *initializer = node->find("initializer_expression");
  if (!chosen.function && !initializer)
    return zero;
  if (zero->kind != Expr::Default)
    return fail(node, quote(created->name) + " has no members to set");
  Operands steps;
  const Expr *object = keep(zero, steps);
  if (chosen.function)
    steps.push_back(finishCall(apply(chosen, object, arguments, node, node)));
  if (initializer)
    initialize(object, initializer, steps);
  steps.push_back(object);
  return sequence(node, steps);
}

const Expr *Binder::bindWith(const Node *node) {
  Operands steps;
  const Expr *object = keep(bindValue(node->children[0]), steps);
  initialize(object, node, steps);
  steps.push_back(object);
  return sequence(node, steps);
}

const Expr *Binder::constructorPrologue() {
  const Node *node = function->node, *chain = node->find("constructor_initializer");
  const Expr *object = self(node);
  Operands steps;
  Arguments arguments = bindArguments(chain ? chain->find("argument_list") : nullptr);
  if (chain) {
    const Expr *constructors = methodsOf(program.findMembers(context.owner, ".ctor"), chain, chain);
    Candidate chosen = choose(constructors, arguments);
    if (chosen.function && (!arguments.empty() || chosen.function->parameters.empty()))
      return finishCall(apply(chosen, object, arguments, chain, chain));
    if (!arguments.empty())
      return explainMismatch(constructors, arguments);
  }
  // Only a primary constructor's parameters can be named in an initialiser.
  NameScope *inner = scope;
  if (node->is("constructor_declaration"))
    scope = &program.scopes.emplace_back(NameScope{nullptr, inner->block});
  for (const Field &stored : chain ? std::vector<Field>() : context.owner->fields) {
    const Node *value = stored.member->getInitializer();
    if (stored.member->kind == Member::Positional)
      value = stored.member->node->get("name");
    if (value)
      steps.push_back(assign(field(object, stored, value), bind(value), value));
  }
  scope = inner;
  steps.push_back(make(Expr::Default, type(Type::Void), node));
  return sequence(node, steps);
}

const Expr *Binder::bindArray(const Node *node, const Type *span) {
  bool hasNew = node->has("new");
  const Node *list = hasNew ? node->find("initializer_expression") : node;
  if (span->kind != Type::Span)
    return hasNew ? refuse(node) : fail(node, "this list cannot be a " + quote(span->name));
  if (!list)
    return refuse(node);
  Operands elements;
  for (const Node *item : elementsOf(list))
    elements.push_back(bindAs(item, usable(span->element, node)));
  const Expr *array = make(Expr::Array, span, node, elements);
  if (span->element->holdsAddress())
    return fail(node, "an array in a kernel cannot hold spans");
  // Constants that are only read need no memory of their own, and .NET allocates none either.
  return hasNew && isTransient(array) ? refuse(node) : array;
}

const Expr *Binder::tuple(const Type *type, const Operands &elements, const Node *node) {
  Operands converted;
  for (auto [element, wanted] : llvm::zip(elements, type->arguments))
    converted.push_back(convert(element, wanted));
  return make(Expr::Record, usable(type, node), node, converted);
}

const Expr *Binder::bindTuple(const Node *node) {
  Operands elements;
  std::vector<const Type *> types;
  std::vector<StringRef> names;
  for (const Node *item : node->parts()) {
    const Node *value = item->parts().back();
    elements.push_back(read(bind(value)));
    types.push_back(elements.back()->type);
    names.push_back(item->get("name") ? item->name() : value->name());
  }
  if (llvm::is_contained(types, type(Type::Void)))
    return make(Expr::Untyped, type(Type::Void), node, elements);
  return tuple(program.getTuple(types, names), elements, node);
}

} // namespace dcc::csharp
