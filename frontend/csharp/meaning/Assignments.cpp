// What changes a variable, an element or a property.
#include "frontend/csharp/meaning/Binder.h"

namespace dcc::csharp {

bool Binder::isWritable(const Expr *place) {
  switch (place->kind) {
  case Expr::Name:
    return !place->variable->isReadOnly;
  case Expr::Element:
    return !place->operands[0]->type->isReadOnly;
  case Expr::Field:
    return !place->isReadOnly && !place->operands[0]->isProperty && isWritable(place->operands[0]);
  case Expr::Call:
    return place->function->returnsReference && !place->function->returnsReadOnly;
  default:
    return false;
  }
}

void Binder::requireWritable(const Expr *place, bool isIndirect) {
  if (isWritable(place))
    return;
  const Expr *root = place;
  while (root->kind == Expr::Field)
    root = root->operands[0];
  if (function && root->kind == Expr::Element && root->operands[0]->type->isReadOnly &&
      root->operands[0]->kind == Expr::Name)
    function->readOnlyWrites.push_back({root, isIndirect});
  else
    fail(place->syntax, quote(place->syntax->text()) + " cannot be changed");
}

bool Binder::isTransient(const Expr *expr) {
  auto isConstant = [](const Expr *item) { return item->kind == Expr::Literal; };
  if (!expr->type->holdsAddress())
    return false;
  if (expr->kind == Expr::Array)
    return !expr->type->isReadOnly || !llvm::all_of(expr->operands, isConstant);
  if (expr->kind == Expr::Name)
    return expr->variable->isTransient;
  // A sequence may have put the address in the object that it ends with.
  return llvm::any_of(expr->operands, [&](const Expr *item) {
    bool isWrapper = item->kind == Expr::Bind || item->kind == Expr::Address;
    return isTransient(isWrapper ? item->operands[0] : item);
  });
}

const Expr *Binder::assign(const Expr *target, const Expr *value, const Node *node) {
  value = convert(value, target->type);
  if (isTransient(value))
    return fail(node, "a local array lasts only as long as its block, so it can initialise a "
                      "variable, but cannot be assigned to one");
  if (target->kind != Expr::Accessor) {
    Expr *store = make(Expr::Assign, target->type, node, {target, value});
    store->at = target->at;
    return store;
  }
  const Function *getter = target->function;
  const Node *setter = getter->member->findAccessor(/*sets=*/true);
  if (!setter)
    return fail(target->at, "this property has no setter");
  Operands steps;
  Expr *set = &program.expressions.emplace_back(*settle(target, steps));
  set->function = program.getFunction(getter->member, setter, getter->context.owner);
  set->type = type(Type::Void);
  value = keep(value, steps);
  set->positions.push_back(set->operands.size());
  set->operands.push_back(value);
  steps.insert(steps.end(), {finishCall(set), value});
  return sequence(node, steps);
}

const Expr *Binder::settle(const Expr *target, Operands &steps) {
  if (target->kind == Expr::Name)
    return target;
  if (target->kind != Expr::Accessor)
    return keep(target, steps, /*asPlace=*/true);
  Expr *settled = &program.expressions.emplace_back(*target);
  for (const Expr *&operand : settled->operands)
    if (operand->kind == Expr::Address)
      operand = make(Expr::Address, operand->type, operand->syntax,
                     {keep(operand->operands[0], steps, /*asPlace=*/true)});
    else
      operand = keep(operand, steps);
  return settled;
}

const Expr *Binder::bindTarget(const Node *node, const Node *declaredType, Operands &steps) {
  if (node->is("declaration_expression"))
    return bindTarget(node->children[1], node->get("type"), steps);
  if (node->is("tuple_expression", "parenthesized_variable_designation", "tuple_pattern")) {
    Operands parts;
    for (const Node *part : node->parts())
      parts.push_back(
          bindTarget(part->is("argument") ? part->parts().back() : part, declaredType, steps));
    return make(Expr::Record, type(Type::Void), node, parts);
  }
  bool isDiscard = node->text() == "_";
  for (const NameScope *outer = scope; outer && isDiscard && !declaredType; outer = outer->outer)
    isDiscard = !outer->variables.contains("_");
  if (isDiscard || declaredType) {
    Expr *fresh = make(Expr::Untyped, type(Type::Void), node);
    fresh->name = isDiscard ? "" : node->name();
    fresh->owner = declaredType && !declaredType->is("implicit_type", "var_pattern")
                       ? bindType(declaredType)
                       : nullptr;
    return fresh;
  }
  const Expr *target = bind(node);
  if (target->kind == Expr::Accessor && target->function->returnsReference)
    target = read(target);
  if (target->kind != Expr::Accessor)
    requireWritable(target, /*isIndirect=*/false);
  if (!target->isPlace() && target->kind != Expr::Accessor)
    return fail(node, "");
  return node->parent->is("assignment_expression") && node->parent->has("=")
             ? target
             : settle(target, steps);
}

/// `target` is from `bindTarget`.
void Binder::assignParts(const Expr *target, const Expr *value, Operands &steps) {
  const Node *node = target->syntax;
  if (target->kind == Expr::Untyped) {
    if (target->name.empty())
      return steps.push_back(value);
    const Variable *variable =
        declare(target->name, target->owner ? target->owner : value->type, node);
    return steps.push_back(assign(name(variable, node), value, node));
  }
  if (target->kind != Expr::Record)
    return steps.push_back(assign(target, value, node));
  Operands parts;
  if (value->kind == Expr::Record) {
    parts = value->operands;
  } else {
    value = keep(value, steps);
    for (const Field &part : value->type->fields)
      if (!part.member || part.member->kind == Member::Positional)
        parts.push_back(field(value, part, node));
  }
  if (parts.size() != target->operands.size() || program.findMembers(value->type, "Deconstruct")) {
    fail(node, "this takes a tuple or a record of " + Twine(target->operands.size()) +
                   " parts, with no Deconstruct method");
    return;
  }
  // Every value is computed before any target changes.
  for (auto [part, item] : llvm::zip(parts, target->operands)) {
    const Type *wanted = item->kind == Expr::Untyped ? item->owner : item->type;
    part = keep(wanted && wanted->kind != Type::Void ? convert(part, wanted) : part, steps);
  }
  for (auto [part, item] : llvm::zip(parts, target->operands))
    assignParts(item, part, steps);
}

const Expr *Binder::bindAssignment(const Node *node) {
  const Node *left = node->get("left"), *right = node->get("right");
  StringRef token = node->get("operator")->kind.drop_back();
  if (right->is("ref_expression"))
    return fail(right, "a kernel cannot make a ref variable refer to another place");
  Operands steps;
  const Expr *target = bindTarget(left, nullptr, steps);
  if (target->kind == Expr::Record || target->kind == Expr::Untyped) {
    if (!token.empty())
      return fail(left, "this takes only '='");
    assignParts(target, bindValue(right), steps);
    steps.push_back(make(Expr::Default, type(Type::Void), node));
    return sequence(node, steps);
  }
  const Expr *value = read(bind(right));
  if (token.empty())
    return assign(target, value, node);
  const Expr *result = binary(token, read(target), value, node);
  // The result of a predefined operator is cast back, if the right operand would fit.
  if (result->type->isNumber() && target->type->isNumber() &&
      (converts(value, target->type) || token.starts_with("<<") || token.starts_with(">>")))
    result = coerce(result, target->type);
  steps.push_back(assign(target, result, node));
  return sequence(node, steps);
}

const Expr *Binder::bindStep(const Node *node, const Node *operand, StringRef token,
                             bool isPrefix) {
  Operands steps;
  const Expr *target = bindTarget(operand, nullptr, steps);
  if (target->type->kind == Type::Void)
    return fail(operand, "this cannot be changed");
  const Expr *old = keep(read(target), steps), *next = userOperator(token, {old}, node);
  if (!next && !old->type->underlying()->isNumber())
    return fail(node, quote(token) + " does not take " + quote(old->type->name));
  if (!next) {
    const Expr *one = coerce(integer(node, 1), old->type->underlying());
    next = coerce(binary(token.drop_back(), old, one, node), old->type);
  }
  steps.push_back(assign(target, next, node));
  if (!isPrefix)
    steps.push_back(old);
  return sequence(node, steps);
}

} // namespace dcc::csharp
