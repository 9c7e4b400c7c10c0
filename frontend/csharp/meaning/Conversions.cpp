// Implicit and explicit conversions.
#include "frontend/csharp/meaning/Binder.h"
#include "frontend/csharp/meaning/Constants.h"

namespace dcc::csharp {

bool isSameType(const Type *lhs, const Type *rhs) {
  return lhs == rhs || (lhs->isTuple() && rhs->isTuple() &&
                        llvm::equal(lhs->arguments, rhs->arguments, isSameType));
}

static bool widens(const Type *from, const Type *to) {
  if (!from->isNumber() || !to->isNumber() || to->kind == Type::Char || from->kind == Type::Half)
    return false;
  if (to->kind == Type::Half)
    return from->size == 1;
  if (to->isFloating())
    return from->isInteger() || from->size < to->size;
  if (from->kind == Type::Char && to->kind == Type::UShort)
    return true;
  return from->isInteger() && from->size < to->size && (to->isSigned() || !from->isSigned());
}

bool Binder::hasStandardConversion(const Expr *expr, const Type *to) {
  const Type *from = expr->type;
  if (expr->kind == Expr::Untyped) {
    if (expr->syntax->is("tuple_expression"))
      return to->isTuple() &&
             llvm::equal(expr->operands, to->arguments,
                         [&](auto *item, auto *type) { return converts(item, type); });
    for (size_t arm = 1; arm < expr->operands.size(); arm += 2)
      if (!converts(expr->operands[arm], to))
        return false;
    return true;
  }
  if (isSameType(from, to) || from->kind == Type::Error || to->kind == Type::Error ||
      widens(from, to))
    return true;
  if (expr->kind == Expr::Literal && from->isInteger() && from->kind != Type::Char) {
    if (to->kind == Type::Enum)
      return expr->value.integer == 0;
    if (to->isInteger() && to->kind != Type::Char &&
        (from->kind == Type::Int || (from->kind == Type::Long && to->kind == Type::ULong)))
      return fits(expr->value, from, to);
  }
  if (from->kind == Type::Span && to->kind == Type::Span)
    return isSameType(from->element, to->element) && !to->isArray &&
           (to->isReadOnly || !from->isReadOnly);
  if (from->kind == Type::Queue && to->kind == Type::Queue)
    return from->element == to->element;
  if (!from->isTuple() || !to->isTuple())
    return false;
  if (expr->kind == Expr::Record)
    return llvm::equal(expr->operands, to->arguments,
                       [&](const Expr *item, const Type *type) { return converts(item, type); });
  return llvm::equal(from->arguments, to->arguments,
                     [&](const Type *one, const Type *other) { return converts(one, other); });
}

/// Among the operators that apply, the one from the nearest type, and then to the nearest.
Function *Binder::findConversion(const Expr *expr, const Type *to, bool isExplicit) {
  auto fitsIn = [&](const Type *narrow, const Type *wide) {
    return isSameType(narrow, wide) || widens(narrow, wide);
  };
  std::vector<Function *> found;
  for (const Type *owner : {expr->type, to})
    for (StringRef name : {"operator implicit", isExplicit ? "operator explicit" : "<none>"})
      for (const Member *member : program.findMembers(owner, name).members) {
        Function *candidate = program.getFunction(member, member->node, owner);
        if (candidate->parameters.size() != 1)
          continue;
        const Type *takes = candidate->parameters[0].variable->type;
        if ((hasStandardConversion(expr, takes) || (isExplicit && fitsIn(takes, expr->type))) &&
            (fitsIn(candidate->result, to) || (isExplicit && fitsIn(to, candidate->result))))
          found.push_back(candidate);
      }
  auto keepNearest = [&](auto typeOf, const Type *goal, bool isSource) {
    auto isInside = [&](Function *one) {
      return isSource ? fitsIn(goal, typeOf(one)) : fitsIn(typeOf(one), goal);
    };
    bool anyInside = llvm::any_of(found, isInside);
    if (anyInside)
      llvm::erase_if(found, std::not_fn(isInside));
    std::vector<Function *> all = found;
    llvm::erase_if(found, [&](Function *one) {
      return !llvm::all_of(all, [&](Function *other) {
        return isSource == anyInside ? fitsIn(typeOf(one), typeOf(other))
                                     : fitsIn(typeOf(other), typeOf(one));
      });
    });
  };
  keepNearest([](Function *one) { return one->parameters[0].variable->type; }, expr->type, true);
  keepNearest([](Function *one) { return one->result; }, to, false);
  return found.empty() ? nullptr : found.front();
}

bool Binder::converts(const Expr *expr, const Type *to) {
  return hasStandardConversion(expr, to) || findConversion(expr, to, /*isExplicit=*/false);
}

bool Binder::converts(const Type *from, const Type *to) {
  static const Node kNowhere;
  Expr value{Expr::Default, from, &kNowhere, &kNowhere};
  return converts(&value, to);
}

const Expr *Binder::giveType(const Expr *untyped, const Type *to) {
  const Node *node = untyped->syntax;
  if (to->kind == Type::Error)
    return make(Expr::Error, to, node);
  if (node->is("implicit_object_creation_expression"))
    return bindCreation(node, to);
  if (node->is("conditional_expression", "switch_expression"))
    return chooseArm(untyped, to);
  if (node->is("tuple_expression"))
    return tuple(to, untyped->operands, node);
  return node->is("default_expression") ? zeroOf(to, node) : bindArray(node, to);
}

const Expr *Binder::zeroOf(const Type *to, const Node *node) {
  if (to->kind == Type::Queue)
    return fail(node, "a queue comes only from a ring kernel's parameter");
  return to->isAggregate() ? make(Expr::Default, usable(to, node), node) : literal(to, node, {});
}

const Expr *Binder::coerce(const Expr *expr, const Type *to) {
  const Node *node = expr->syntax;
  if (expr->kind == Expr::Untyped)
    return giveType(expr, to);
  if (expr->type == to)
    return expr;
  if (expr->type->kind == Type::Error || to->kind == Type::Error)
    return make(Expr::Error, type(Type::Error), node);
  if (expr->kind == Expr::Literal && !(isChecked && to->isInteger() && expr->type->isFloating()))
    return literal(to, node, foldConversion(expr->value, expr->type, to));
  if (!to->isTuple() || isSameType(expr->type, to)) {
    Expr *converted = make(Expr::Convert, usable(to, node), node, {expr});
    converted->at = expr->at;
    converted->isChecked = isChecked;
    return converted;
  }
  if (expr->kind == Expr::Record)
    return tuple(to, expr->operands, node);
  Operands steps, elements;
  const Expr *source = keep(expr, steps);
  for (const Field &element : expr->type->fields)
    elements.push_back(field(source, element, node));
  steps.push_back(tuple(to, elements, node));
  return sequence(node, steps);
}

static bool isNumberOrEnum(const Type *type) { return type->underlying()->isNumber(); }

const Expr *Binder::convert(const Expr *expr, const Type *to) {
  expr = read(expr);
  if (hasStandardConversion(expr, to))
    return coerce(expr, to);
  if (Function *conversion = findConversion(expr, to, /*isExplicit=*/false))
    return coerce(call(conversion, {expr}, expr->syntax), to);
  // A `?:` or a `switch` whose own type does not convert lets each arm convert.
  const Node *node = expr->syntax;
  if (Operands parts = expr->operands; node->is("conditional_expression", "switch_expression")) {
    if (expr->kind == Expr::Builtin)
      return trap(node, to, expr->value.text);
    if (expr->kind == Expr::Conditional)
      return conditional(node, parts[0], convert(parts[1], to), convert(parts[2], to));
    if (expr->kind == Expr::Sequence)
      return sequence(node, {parts[0], convert(parts[1], to)});
  }
  bool hasCast = isNumberOrEnum(expr->type) && isNumberOrEnum(to);
  std::string from = expr->kind == Expr::Untyped ? "this" : quote(expr->type->name);
  return fail(node, "cannot convert " + from + " to " + quote(to->name) +
                        (hasCast ? " without a cast" : ""));
}

const Expr *Binder::cast(const Expr *expr, const Type *to, const Node *node) {
  expr = read(expr);
  if (isNumberOrEnum(expr->type) && isNumberOrEnum(to))
    return coerce(expr, to);
  if (!hasStandardConversion(expr, to))
    if (Function *conversion = findConversion(expr, to, /*isExplicit=*/true))
      return coerce(
          call(conversion, {coerce(expr, conversion->parameters[0].variable->type)}, node), to);
  return convert(expr, to);
}

} // namespace dcc::csharp
