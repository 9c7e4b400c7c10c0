// Unary and binary operators, with C#'s numeric promotions.
#include "frontend/csharp/meaning/Binder.h"
#include "frontend/csharp/meaning/Constants.h"

namespace dcc::csharp {

static std::optional<Operator> findOperator(StringRef token) {
  // In the order of `Operator`.
  static constexpr StringRef kTokens[] = {"+",  "-",   "*",  "/",  "%", "&",  "|", "^", "<<",
                                          ">>", ">>>", "==", "!=", "<", "<=", ">", ">="};
  const StringRef *found = llvm::find(kTokens, token);
  if (found == std::end(kTokens))
    return std::nullopt;
  return static_cast<Operator>(found - kTokens);
}

static bool isBitwise(Operator op) { return op >= Operator::And && op <= Operator::Xor; }

/// The first type of the predefined operators that takes the operands, up to `last`; else null.
const Type *Binder::promote(const Operands &operands, Type::Kind last) {
  auto allConvertTo = [&](Type::Kind kind) {
    return llvm::all_of(operands, [&](const Expr *item) { return converts(item, type(kind)); });
  };
  for (Type::Kind kind : {Type::Int, Type::UInt, Type::Long, Type::ULong})
    if (allConvertTo(kind))
      return type(kind);
  // A `ulong` and a signed integer have no type in common.
  if (llvm::all_of(operands, [](const Expr *item) { return item->type->isInteger(); }))
    return nullptr;
  for (Type::Kind kind : {Type::Half, Type::Float, Type::Double})
    if (kind <= last && allConvertTo(kind))
      return type(kind);
  return nullptr;
}

const Expr *Binder::operate(Operator op, const Expr *lhs, const Expr *rhs, const Node *node) {
  if (lhs->type->kind == Type::Error || rhs->type->kind == Type::Error)
    return make(Expr::Error, type(Type::Error), node);
  const Type *result = isComparison(op) ? type(Type::Bool) : lhs->type;
  bool divides = (op == Operator::Divide || op == Operator::Remainder) && lhs->type->isInteger();
  if (divides && rhs->kind == Expr::Literal && rhs->value.integer == 0)
    return fail(node, "this divides by zero");
  if (lhs->kind == Expr::Literal && rhs->kind == Expr::Literal)
    return literal(result, node, foldBinary(op, lhs->value, rhs->value, lhs->type));
  Expr *expr = make(Expr::Binary, result, node, {lhs, rhs});
  expr->op = op;
  expr->isChecked = isChecked;
  expr->isSimple &= !divides;
  return expr;
}

const Expr *Binder::operate(Operator op, const Expr *operand, const Node *node) {
  if (operand->kind == Expr::Literal)
    return literal(operand->type, node, foldUnary(op, operand->value, operand->type));
  Expr *expr = make(Expr::Unary, operand->type, node, {operand});
  expr->op = op;
  expr->isChecked = isChecked;
  return expr;
}

/// Null if no operand's type has one that fits.
const Expr *Binder::userOperator(StringRef token, const Operands &operands, const Node *node) {
  Arguments arguments;
  for (const Expr *operand : operands)
    arguments.push_back({operand});
  Program::Found all;
  for (const Expr *operand : operands) {
    std::string name = ("operator" + token).str();
    if (isChecked && program.findMembers(operand->type, "checked " + name))
      name.insert(0, "checked ");
    if (Program::Found found = program.findMembers(operand->type, name);
        found && found.owner != all.owner) {
      all.owner = all.owner && !all.owner->arguments.empty() ? all.owner : found.owner;
      llvm::append_range(all.members, found.members);
    }
  }
  Candidate chosen = all ? choose(methodsOf(all, node, node), arguments) : Candidate();
  return chosen.function ? call(chosen.function, operands, node) : nullptr;
}

const Expr *Binder::bindUnary(const Node *node) {
  bool isPrefix = node->is("prefix_unary_expression");
  StringRef token = node->children[!isPrefix]->kind;
  const Node *inner = node->children[isPrefix];
  if (token == "++" || token == "--")
    return bindStep(node, inner, token, isPrefix);
  if (!isPrefix)
    return bind(inner);
  if (token == "*" || token == "&")
    return refuse(node);
  const Expr *operand = bindValue(inner);
  if (const Expr *result = userOperator(token, {operand}, node))
    return result;
  if (token == "!")
    return operate(Operator::Invert, convert(operand, type(Type::Bool)), node);
  if (token == "~" && operand->type->kind == Type::Enum)
    return operate(Operator::Invert, operand, node);
  // The least `int` and the least `long` are written so.
  if (token == "-" && inner->is("integer_literal") && !inner->text().contains_insensitive("u") &&
      !inner->text().contains_insensitive("x") && !inner->text().contains_insensitive("b")) {
    if (operand->type->kind == Type::UInt && operand->value.integer == -int64_t{INT32_MIN})
      return integer(node, INT32_MIN);
    if (operand->value.integer == INT64_MIN)
      return literal(type(Type::Long), node, {INT64_MIN});
  }
  const Type *promoted = promote({operand}, token == "~" ? Type::ULong : Type::Double);
  if (promoted && token == "-" && promoted->isInteger() && !promoted->isSigned())
    promoted = promoted->kind == Type::UInt ? type(Type::Long) : nullptr;
  if (!promoted || token == "^")
    return fail(node, quote(token) + " does not take " + quote(operand->type->name) + " here");
  operand = convert(operand, promoted);
  return token == "+" ? operand
                      : operate(token == "-" ? Operator::Negate : Operator::Invert, operand, node);
}

const Expr *Binder::logical(bool isAnd, const Expr *lhs, const Expr *rhs, const Node *node) {
  if (rhs->isSimple || rhs->kind == Expr::Literal)
    return operate(isAnd ? Operator::And : Operator::Or, lhs, rhs, node);
  const Expr *decided = literal(type(Type::Bool), node, {!isAnd});
  return isAnd ? conditional(node, lhs, rhs, decided) : conditional(node, lhs, decided, rhs);
}

const Expr *Binder::bindBinary(const Node *node) {
  StringRef token = node->get("operator")->kind;
  const Expr *lhs = read(bind(node->get("left"))), *rhs = read(bind(node->get("right")));
  if (token != "&&" && token != "||")
    return binary(token, lhs, rhs, node);
  lhs = convert(lhs, type(Type::Bool));
  return logical(token == "&&", lhs, convert(rhs, type(Type::Bool)), node);
}

/// Null if enums have no such operator.
const Expr *Binder::enumBinary(Operator op, const Expr *lhs, const Expr *rhs, const Node *node) {
  const Type *own = lhs->type->kind == Type::Enum ? lhs->type : rhs->type, *result = own;
  bool isOffset = (op == Operator::Add || op == Operator::Subtract) &&
                  converts(lhs->type == own ? rhs : lhs, own->element);
  if (!isOffset) {
    if (!converts(lhs, own) || !converts(rhs, own) ||
        !(isComparison(op) || isBitwise(op) || op == Operator::Subtract))
      return nullptr;
    result = op == Operator::Subtract ? own->element : own;
  }
  const Type *wide = own->size < 4 ? type(Type::Int) : own->element;
  const Expr *value = operate(op, coerce(lhs, wide), coerce(rhs, wide), node);
  return isComparison(op) ? value : coerce(value, result);
}

const Expr *Binder::compareTuples(StringRef token, const Expr *lhs, const Expr *rhs,
                                  const Node *node) {
  Operands steps;
  lhs = keep(lhs, steps);
  rhs = keep(rhs, steps);
  const Expr *all = literal(type(Type::Bool), node, {token == "=="});
  for (auto [left, right] : llvm::zip(lhs->type->fields, rhs->type->fields)) {
    const Expr *one = binary(token, field(lhs, left, node), field(rhs, right, node), node);
    all = logical(token == "==", all, convert(one, type(Type::Bool)), node);
  }
  steps.push_back(all);
  return sequence(node, steps);
}

const Expr *Binder::binary(StringRef token, const Expr *lhs, const Expr *rhs, const Node *node) {
  std::optional<Operator> op = findOperator(token);
  if (!op)
    return fail(node, "a kernel cannot use " + quote(token));
  bool tests = op == Operator::Equal || op == Operator::NotEqual;
  if (tests && lhs->kind == Expr::Untyped && rhs->kind != Expr::Untyped)
    lhs = convert(lhs, rhs->type);
  if (tests && rhs->kind == Expr::Untyped && lhs->kind != Expr::Untyped)
    rhs = convert(rhs, lhs->type);
  const Type *left = lhs->type, *right = rhs->type;
  if (const Expr *result = userOperator(token, {lhs, rhs}, node))
    return result;
  if (left->kind == Type::Enum || right->kind == Type::Enum) {
    if (const Expr *result = enumBinary(*op, lhs, rhs, node))
      return result;
  } else if (left->kind == Type::String && left == right && op == Operator::Add) {
    return literal(left, node, {0, 0, lhs->value.text + rhs->value.text});
  } else if (tests && left->isTuple() && right->isTuple() &&
             left->fields.size() == right->fields.size()) {
    return compareTuples(token, lhs, rhs, node);
  } else if (left->kind == Type::Bool && left == right && (tests || isBitwise(*op))) {
    return operate(*op, lhs, rhs, node);
  } else if (isShift(*op)) {
    if (const Type *promoted = promote({lhs}, Type::ULong))
      return operate(*op, convert(lhs, promoted), convert(rhs, type(Type::Int)), node);
  } else if (const Type *promoted =
                 promote({lhs, rhs}, isBitwise(*op) ? Type::ULong : Type::Double)) {
    return operate(*op, convert(lhs, promoted), convert(rhs, promoted), node);
  }
  return fail(node->get("operator") ? node->get("operator") : node,
              quote(token) + " does not take " + quote(left->name) + " and " + quote(right->name));
}

} // namespace dcc::csharp
