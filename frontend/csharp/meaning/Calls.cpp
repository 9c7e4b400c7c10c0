// Overload resolution, type inference and the passing of arguments.
#include "frontend/csharp/meaning/Binder.h"
#include "llvm/ADT/StringExtras.h"

namespace dcc::csharp {

Binder::Arguments Binder::bindArguments(const Node *list) {
  Arguments arguments;
  for (const Node *item : list ? list->parts() : Node::List()) {
    const Node *value = item->parts().back();
    Argument argument{nullptr, Parameter::Value, item->name()};
    if (item->has("out"))
      argument.passing = Parameter::Out;
    else if (item->has("ref") || value->is("ref_expression"))
      argument.passing = Parameter::Ref;
    else if (item->has("in"))
      argument.passing = Parameter::In;
    if (value->is("ref_expression"))
      value = value->children[1];
    Operands none;
    bool declares = value->is("declaration_expression") || value->text() == "_";
    argument.value =
        item->has("out") && declares ? bindTarget(value, nullptr, none) : read(bind(value));
    arguments.push_back(argument);
  }
  return arguments;
}

const Expr *Binder::bindInvocation(const Node *node) {
  const Node *callee = node->get("function"), *list = node->get("arguments");
  if (callee->text() == "nameof" && list->parts().size() == 1)
    return literal(type(Type::String), node,
                   {0, 0, list->parts()[0]->parts().back()->name().str()});
  const Expr *methods = bind(callee);
  return invoke(methods, bindArguments(list), node);
}

const Expr *Binder::invoke(const Expr *methods, const Arguments &arguments, const Node *node) {
  if (methods->kind != Expr::Methods)
    return fail(methods->at, quote(methods->syntax->text()) + " is not a method that dcc knows");
  const Expr *receiver = methods->operands.empty() ? nullptr : methods->operands[0];
  Arguments all = arguments;
  // An extension method takes its receiver as an argument.
  if (receiver && llvm::all_of(methods->members, [](auto *member) { return member->isStatic; })) {
    bool isByReference = methods->members[0]->node->get("parameters")->children[1]->has("ref");
    all.insert(all.begin(), {std::exchange(receiver, nullptr),
                             isByReference ? Parameter::Ref : Parameter::Value});
  }
  Candidate chosen = choose(methods, all);
  if (!chosen.function)
    return explainMismatch(methods, all);
  if (chosen.function->self && !receiver)
    return fail(methods->at, quote(methods->at->name()) + " is not static, so it needs an object");
  if (!findAttributes(chosen.function->member->node, "Conditional").empty())
    return fail(methods->at, "a kernel cannot call a [Conditional] method");
  return finishCall(apply(chosen, receiver, all, node, methods->at));
}

/// Finds what stands for each `Parameter` in `open`. `isExact` is false where a value may convert.
static void unify(const Type *open, const Type *actual, bool isExact,
                  llvm::function_ref<void(size_t, const Type *, bool)> found) {
  if (open->kind == Type::Parameter)
    return found(open->size, actual, isExact);
  if (open->kind == actual->kind)
    for (auto [inner, actualInner] : llvm::zip(open->arguments, actual->arguments))
      unify(inner, actualInner, true, found);
}

std::optional<std::vector<const Type *>> Binder::infer(const Candidate &open,
                                                       const Arguments &arguments) {
  size_t count = open.function->member->node->find("type_parameter_list")->parts().size();
  std::vector<const Type *> inferred(count);
  std::vector<Operands> bounds(count);
  for (auto [argument, position] : llvm::zip(arguments, open.positions)) {
    const Expr *value = argument.value;
    const Type *actual = value->kind == Expr::Untyped ? value->owner : value->type;
    if (actual)
      unify(open.function->parameters[position].variable->type, actual,
            argument.passing != Parameter::Value,
            [&](size_t index, const Type *type, bool isExact) {
              if (index < count && isExact)
                inferred[index] = type;
              else if (index < count)
                bounds[index].push_back(make(Expr::Default, type, value->syntax));
            });
  }
  for (auto [type, candidates] : llvm::zip(inferred, bounds))
    if (type = type ? type : findCommonType(candidates); !type)
      return std::nullopt;
  return inferred;
}

Binder::Candidate Binder::consider(const Member *member, const Expr *methods,
                                   const Arguments &arguments) {
  const Node *generics =
      member->kind == Member::Method ? member->node->find("type_parameter_list") : nullptr;
  std::vector<const Type *> typeArguments = methods->typeArguments;
  size_t arity = generics ? generics->parts().size() : 0;
  bool infers = generics && typeArguments.empty();
  while (infers && typeArguments.size() < arity)
    typeArguments.push_back(program.getParameter(typeArguments.size()));
  const Node *body = member->kind == Member::Indexer ? member->findAccessor(false) : member->node;
  if (typeArguments.size() != arity || !body || member->kind == Member::Broken)
    return {};
  auto instantiate = [&] {
    Function *instance = program.getFunction(member, body, methods->owner, typeArguments,
                                             methods->scope ? function : nullptr);
    instance->scope = methods->scope;
    return instance;
  };
  Candidate candidate{instantiate(), {}, generics != nullptr};

  const std::vector<Parameter> *parameters = &candidate.function->parameters;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    auto isNamed = [&](const Parameter &item) { return item.variable->name == argument.name; };
    size_t position =
        argument.name.empty() ? index : llvm::find_if(*parameters, isNamed) - parameters->begin();
    if (position >= parameters->size() || llvm::is_contained(candidate.positions, position))
      return {};
    candidate.positions.push_back(position);
  }
  for (auto [position, parameter] : llvm::enumerate(*parameters))
    if (!parameter.initializer && !llvm::is_contained(candidate.positions, position))
      return {};
  if (infers) {
    std::optional<std::vector<const Type *>> inferred = infer(candidate, arguments);
    if (!inferred)
      return {};
    typeArguments = *inferred;
    candidate.function = instantiate();
  }
  for (auto [argument, position] : llvm::zip(arguments, candidate.positions)) {
    const Parameter &parameter = candidate.function->parameters[position];
    const Type *wanted = parameter.variable->type;
    const Expr *value = argument.value;
    const Type *actual = value->kind == Expr::Untyped ? value->owner : value->type;
    bool isPassable = argument.passing == parameter.passing ||
                      (parameter.passing == Parameter::In && argument.passing != Parameter::Out);
    if (!isPassable ||
        (argument.passing == Parameter::Value ? !converts(value, wanted)
                                              : actual && !isSameType(actual, wanted)))
      return {};
  }
  return candidate;
}

bool Binder::isBetter(const Candidate &one, const Candidate &other, const Arguments &arguments) {
  auto isBetterTarget = [&](const Type *given, const Type *lhs, const Type *rhs) {
    if (isSameType(given, lhs) || isSameType(given, rhs))
      return !isSameType(given, rhs);
    if (converts(lhs, rhs) != converts(rhs, lhs))
      return converts(lhs, rhs);
    return lhs->isSigned() && rhs->isInteger() && !rhs->isSigned();
  };
  bool isAhead = false;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    const Type *mine = one.function->parameters[one.positions[index]].variable->type;
    const Type *theirs = other.function->parameters[other.positions[index]].variable->type;
    if (isBetterTarget(argument.value->type, theirs, mine))
      return false;
    isAhead |= isBetterTarget(argument.value->type, mine, theirs);
  }
  if (isAhead || one.isGeneric != other.isGeneric)
    return isAhead || other.isGeneric;
  return one.function->parameters.size() == arguments.size() &&
         other.function->parameters.size() > arguments.size();
}

Binder::Candidate Binder::choose(const Expr *methods, const Arguments &arguments) {
  std::vector<Candidate> candidates;
  for (const Member *member : methods->members)
    if (Candidate candidate = consider(member, methods, arguments); candidate.function)
      candidates.push_back(candidate);
  for (const Candidate &candidate : candidates)
    if (llvm::all_of(candidates, [&](const Candidate &other) {
          return &other == &candidate || isBetter(candidate, other, arguments);
        }))
      return candidate;
  if (!candidates.empty())
    fail(methods->at,
         "more than one " + quote(methods->members[0]->name) + " takes these arguments");
  return {};
}

const Expr *Binder::explainMismatch(const Expr *methods, const Arguments &arguments) {
  llvm::SmallVector<std::string> types;
  for (const Argument &argument : arguments) {
    constexpr const char *kKeywords[] = {"", "ref ", "out ", "in "};
    bool isUntyped = argument.value->kind == Expr::Untyped;
    types.push_back(kKeywords[argument.passing] + (isUntyped ? "_" : argument.value->type->name));
  }
  const Member *first = methods->members.front();
  std::string what = first->kind == Member::Method ? quote(first->name) : "indexer";
  if (first->kind == Member::Constructor)
    what = "constructor of " + quote(methods->owner->name);
  return fail(methods->at, "no " + what + " takes (" + llvm::join(types, ", ") + ")");
}

const Expr *Binder::pass(const Argument &argument, const Parameter &parameter) {
  const Type *wanted = usable(parameter.variable->type, argument.value->syntax);
  const Expr *value = argument.value;
  bool isUntyped = value->kind == Expr::Untyped;
  if (argument.passing == Parameter::Value || (isUntyped && parameter.passing == Parameter::In))
    value = convert(value, wanted);
  else if (isUntyped && argument.passing == Parameter::Out)
    value = name(declare(value->name, wanted, value->syntax), value->syntax);
  else if (parameter.passing != Parameter::In)
    requireWritable(value, /*isIndirect=*/true);
  return parameter.passing == Parameter::Value
             ? value
             : make(Expr::Address, wanted, value->syntax, {value});
}

Expr *Binder::apply(const Candidate &chosen, const Expr *receiver, const Arguments &arguments,
                    const Node *node, const Node *at) {
  Function *callee = chosen.function;
  Expr *expr = make(Expr::Accessor, callee->result, node);
  expr->at = at;
  expr->function = callee;
  unsigned first = callee->self ? 1 : 0;
  if (callee->self) {
    // A method that may change an object which must not change gets a copy.
    if (Operands steps; receiver->isPlace() && !callee->self->isReadOnly &&
                        (!isWritable(receiver) || receiver->isProperty)) {
      const Expr *copy = keep(receiver, steps);
      receiver = sequence(node, {steps[0], copy});
    }
    expr->operands.push_back(make(Expr::Address, receiver->type, node, {receiver}));
    expr->positions.push_back(0);
  }
  for (auto [argument, position] : llvm::zip(arguments, chosen.positions)) {
    const Parameter &parameter = callee->parameters[position];
    bool takesText = !callee->builtin.empty() && parameter.variable->type->kind == Type::String;
    expr->operands.push_back(takesText ? argument.value : pass(argument, parameter));
    expr->positions.push_back(first + position);
  }
  for (auto [position, parameter] : llvm::enumerate(callee->parameters)) {
    if (llvm::is_contained(chosen.positions, position) || !parameter.initializer)
      continue;
    Expr value =
        *Binder(program, callee->context).bindAs(parameter.initializer, parameter.variable->type);
    value.syntax = value.at = at;
    expr->operands.push_back(pass({&program.expressions.emplace_back(value)}, parameter));
    expr->positions.push_back(first + position);
  }
  return expr;
}

const Expr *Binder::finishCall(Expr *call) {
  if (!function)
    return fail(call->syntax, "this must be a constant");
  if (call->type->kind != Type::Void)
    call->type = usable(call->type, call->at);
  call->kind = Expr::Call;
  auto mayKeep = [](const Expr *item) {
    return item->kind == Expr::Address && item->type->holdsAddress();
  };
  if (!call->function->node->file->isLibrary && llvm::any_of(call->operands, mayKeep) &&
      llvm::any_of(call->operands, [&](const Expr *item) { return isTransient(item); }))
    return fail(call->at, "this call could keep a local array beyond the end of its block");
  if (!call->function->builtin.empty())
    return hasFailed ? fail(call->at, "") : builtin(call);
  program.need(call->function, function, call->at);
  return call;
}

const Expr *Binder::call(Function *callee, const Operands &arguments, const Node *node) {
  Candidate chosen{callee};
  Arguments passed;
  for (const Expr *argument : arguments) {
    chosen.positions.push_back(passed.size());
    passed.push_back({argument});
  }
  if (callee->self)
    return fail(node, "an operator must be static");
  return finishCall(apply(chosen, nullptr, passed, node, findLandmark(node)));
}

} // namespace dcc::csharp
