// Names, members and elements.
#include "frontend/csharp/meaning/Binder.h"
#include "frontend/csharp/meaning/Constants.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcc::csharp {

const Expr *Binder::entity(const Program::Entity &found, const Node *node) {
  if (!found.type && !found.space)
    return fail(node, "dcc does not know " + quote(node->text()));
  Expr *expr = make(found.type ? Expr::TypeName : Expr::Namespace, type(Type::Void), node);
  expr->owner = found.type;
  expr->name = found.space.value_or("");
  return expr;
}

const Expr *Binder::self(const Node *node) {
  for (const NameScope *outer = scope; outer; outer = outer->outer)
    if (const Variable *variable = outer->variables.lookup("<this>"))
      return name(variable, node);
  return fail(node, quote(node->text()) + " needs an object, and this method is static");
}

const Expr *Binder::bindName(const Node *node) {
  StringRef word = node->name();
  std::vector<std::string> known;
  for (const NameScope *outer = scope; outer; outer = outer->outer) {
    if (const Variable *variable = outer->variables.lookup(word))
      return name(variable, node);
    if (const Member *local = outer->functions.lookup(word)) {
      Expr methods = *methodsOf({context.owner, {local}}, node, node);
      methods.scope = outer;
      return &program.expressions.emplace_back(methods);
    }
  }
  Program::Found found = node->file->isLibrary ? program.findMembers(context.owner, word)
                                               : program.findVisible(context, word);
  Program::Entity named = program.findEntity(node, context);
  // A member may have the name of its type, whose static members can still be reached.
  const Node *access = node->parent;
  if (found && named.type && access->is("member_access_expression") && access->children[0] == node)
    if (Program::Found inner = program.findMembers(named.type, access->name());
        inner && inner.members[0]->isStatic)
      found = {};
  if (found) {
    bool hasReceiver = found.owner == context.owner && function &&
                       (function->self || function->scope) &&
                       llvm::any_of(found.members, [](auto *member) { return !member->isStatic; });
    return use(found, hasReceiver ? self(node) : nullptr, node, node);
  }
  if (named.type || named.space)
    return entity(named, node);
  if (auto define = program.defines.find(word); define != program.defines.end()) {
    const Node *value = std::exchange(define->second, nullptr);
    Messages outer = std::exchange(program.messages, {});
    const Expr *result = value ? Binder(program, Context()).bindConstant(value) : nullptr;
    program.messages = std::move(outer);
    define->second = value;
    if (!result || result->kind != Expr::Literal)
      return fail(node, "-D gives " + quote(word) + " a value that is not a C# constant");
    return literal(result->type, node, result->value);
  }
  for (const NameScope *outer = scope; outer; outer = outer->outer)
    for (const auto &entry : outer->variables)
      known.push_back(entry.first().str());
  llvm::append_range(known, program.listNames(context.owner));
  llvm::append_range(known, std::array{"Kernel", "KernelContext", "AtomicOps", "Math", "MathF"});
  for (const std::string &intrinsic : program.listNames(program.getLibraryType("Kernel")))
    if (word.equals_insensitive(intrinsic))
      return fail(node, "dcc does not know " + quote(word) + "; did you mean " +
                            quote("Kernel." + intrinsic) + "?");
  return fail(node, "dcc does not know " + quote(word) + suggest(word, known));
}

const Expr *Binder::bindMemberAccess(const Node *node) {
  const Node *at = node->get("name");
  if (node->has("->"))
    return fail(node, "a kernel cannot use pointers");
  const Expr *left = bind(node->children[0]);
  if (left->kind == Expr::Namespace) {
    Program::Entity found = program.findWithin({nullptr, left->name}, at, context);
    if (!found.type && !found.space && isLibraryNamespace(left->name))
      found = program.findInLibrary(left->name, at, context);
    return entity(found, node);
  }
  if (left->kind != Expr::TypeName)
    return member(read(left), at->name(), node, at);
  if (Program::Found found = program.findMembers(left->owner, at->name()))
    return use(found, nullptr, node, at);
  if (const Type *nested = program.findWithin({left->owner}, at, context).type)
    return entity({nested}, node);
  if (const TypeDeclaration *declaration = left->owner->declaration;
      declaration && declaration->node()->problem)
    return fail(at, "the declaration of " + quote(declaration->name) + " is not valid C#");
  return fail(at, quote(left->owner->name) + " has no " + quote(at->name()) +
                      " that a kernel can use" +
                      suggest(at->name(), program.listNames(left->owner)));
}

const Expr *Binder::member(const Expr *receiver, StringRef name, const Node *node, const Node *at) {
  const Type *owner = receiver->type;
  if (owner->kind == Type::Span && name == "Length")
    return length(receiver, node);
  if (owner->isTuple())
    for (auto [index, element] : llvm::enumerate(owner->fields))
      if (name == element.name || name == "Item" + std::to_string(index + 1))
        return field(receiver, element, node);
  Program::Found found = program.findMembers(owner, name);
  if (found && owner->kind != Type::Enum &&
      llvm::any_of(found.members, [](const Member *member) { return !member->isStatic; }))
    return use(found, receiver, node, at);
  if (found = {owner, program.findExtensions(name)}; !found.members.empty())
    return use(found, receiver, node, at);
  if (owner->kind == Type::Span &&
      llvm::is_contained<StringRef>({"Select", "Where", "Sum", "Min", "Max", "Average", "Any",
                                     "All", "Aggregate", "First", "Last", "OrderBy", "ToList"},
                                    name))
    return fail(at, "a kernel cannot use LINQ");
  return fail(at, quote(owner->name) + " has no " + quote(name) + " that a kernel can use" +
                      suggest(name, program.listNames(owner)));
}

const Expr *Binder::methodsOf(const Program::Found &found, const Node *node, const Node *at) {
  Expr *methods = make(Expr::Methods, type(Type::Void), node);
  methods->at = at;
  methods->owner = found.owner;
  methods->members = found.members;
  if (const Node *list = at->is("generic_name") ? at->find("type_argument_list") : nullptr)
    for (const Node *argument : list->parts())
      methods->typeArguments.push_back(bindType(argument));
  return methods;
}

const Expr *Binder::use(const Program::Found &found, const Expr *receiver, const Node *node,
                        const Node *at) {
  for (const Member *member : found.members)
    if (const Message *problem = member->node->problem; problem && member->kind != Member::Method) {
      if (!std::exchange(hasFailed, true))
        program.messages.error(problem->position, problem->text);
      return fail(at, "");
    }
  const Member *first = found.members.front();
  if (first->kind == Member::Method) {
    Expr methods = *methodsOf(found, node, at);
    if (receiver)
      methods.operands = {receiver};
    return &program.expressions.emplace_back(methods);
  }
  if (first->kind == Member::Constant || first->kind == Member::Enumerator)
    return useConstant(first, found.owner, node);
  if (!first->isStatic && !receiver)
    return fail(at, quote(first->name) + " is not static, so it needs an object");
  if (first->isStored() && first->isStatic)
    return useStatic(first, found.owner, node);
  if (first->isStored()) {
    for (const Field &stored : usable(receiver->type, node)->fields)
      if (stored.member == first)
        return field(receiver, stored, node);
    return fail(at, "a kernel cannot use " + quote(first->name));
  }
  const Node *accessor = first->findAccessor(/*sets=*/false);
  accessor = accessor ? accessor : first->findAccessor(/*sets=*/true);
  if (!accessor)
    return fail(at, "this property has no accessor");
  return apply({program.getFunction(first, accessor, found.owner)}, receiver, {}, node, at);
}

/// Its initialiser runs at each use, which is the same as long as nothing else can set it.
const Expr *Binder::useStatic(const Member *member, const Type *owner, const Node *node) {
  bool isFixed =
      member->kind == Member::Field ? member->node->has("readonly") : !member->findAccessor(true);
  if (!isFixed)
    return fail(node, "a kernel cannot use " + quote(member->name) +
                          ", which the host can change; make it const, or pass it as a parameter");
  if (member->owner->byName.contains(".cctor") || !member->getInitializer())
    return fail(node, "a kernel can use the static " + quote(member->name) +
                          " only if it has an initialiser, and its type no static constructor");
  return call(program.getFunction(member, member->node, owner), {}, node);
}

const Expr *Binder::computeConstant(const Member *member) {
  const Node *value = member->getInitializer();
  if (member->kind == Member::Constant)
    return value ? bindConstant(value, program.resolve(member->getTypeNode(), context))
                 : fail(member->declarator, "a constant needs a value");
  if (context.owner->kind != Type::Enum)
    return fail(member->node, "an enum's underlying type must be an integer");
  const Type *underlying = context.owner->element;
  if (value)
    return bindConstant(value, underlying);
  // Counted from the last one with a value, so that a long enum does not recurse.
  const std::vector<const Member *> &all = member->owner->members;
  auto own = std::make_reverse_iterator(llvm::find(all, member) + 1);
  auto last = std::find_if(own, all.rend(), std::mem_fn(&Member::getInitializer));
  Constant start =
      last == all.rend() ? Constant{-1} : useConstant(*last, context.owner, member->node)->value;
  return literal(underlying, member->node,
                 foldBinary(Operator::Add, start, {last - own}, underlying));
}

const Expr *Binder::useConstant(const Member *member, const Type *owner, const Node *node) {
  constexpr unsigned kDeepestConstant = 1000;
  const Expr *value = program.constants.lookup(member);
  if (!value) {
    llvm::SaveAndRestore deeper(program.constantDepth, program.constantDepth + 1);
    if (!program.constants.try_emplace(member).second || program.constantDepth > kDeepestConstant)
      return fail(node, "the value of " + quote(member->name) +
                            " depends on itself, or on too long a chain");
    value = Binder(program, program.contextOf(member, owner)).computeConstant(member);
    program.constants[member] = value;
  }
  // Among its own members, an enum's are plain integers.
  bool isEnum = member->kind == Member::Enumerator && context.owner != owner;
  return value->kind == Expr::Literal ? literal(isEnum ? owner : value->type, node, value->value)
                                      : value;
}

const Expr *Binder::field(const Expr *receiver, const Field &field, const Node *node) {
  if (field.count)
    return buffer(receiver, field, node);
  Expr *expr = make(Expr::Field, field.type, node, {receiver});
  expr->at = receiver->at;
  expr->offset = field.offset;
  if (const Member *member = field.member) {
    const Node *setter = member->kind == Member::Property ? member->findAccessor(true) : nullptr;
    expr->isProperty = member->kind != Member::Field;
    expr->isReadOnly = member->node->has("readonly") || member->owner->node()->has("readonly") ||
                       (member->kind == Member::Property && (!setter || setter->has("init")));
    if (function && function->member->owner == member->owner && receiver->kind == Expr::Name &&
        (function->member->kind == Member::Constructor || function->node->has("init")))
      expr->isReadOnly = false;
  }
  return expr;
}

const Expr *Binder::buffer(const Expr *place, const Field &field, const Node *node) {
  Expr *first = make(Expr::Field, field.type, node, {place});
  first->at = place->at;
  first->offset = field.offset;
  Expr *span = make(Expr::Buffer, program.getSpan(field.type, !isWritable(place)), node, {first});
  span->offset = field.count;
  return span;
}

const Expr *Binder::length(const Expr *span, const Node *node) {
  Expr *expr = make(Expr::Field, type(Type::Int), node, {span});
  expr->offset = Type::kLengthOffset;
  expr->isReadOnly = true;
  return expr;
}

static bool isFromEnd(const Node *index) {
  return index->is("prefix_unary_expression") && index->has("^");
}

const Expr *Binder::bindIndex(const Node *node, const Expr *span) {
  if (isFromEnd(node))
    return operate(Operator::Subtract, length(span, node),
                   bindAs(node->children[1], type(Type::Int)), node);
  // An array takes any integer, and an index that no `int` holds is out of range.
  const Expr *index = bindValue(node);
  return index->type->isInteger() ? coerce(index, type(Type::Int))
                                  : convert(index, type(Type::Int));
}

const Expr *Binder::bindSlice(const Node *node, const Expr *span, const Node *range) {
  Operands steps;
  span = keep(span, steps);
  const Node *first = range->children.front(), *last = range->children.back();
  const Expr *start = keep(first->is("..") ? integer(range, 0) : bindIndex(first, span), steps);
  const Expr *end = last->is("..") ? length(span, range) : bindIndex(last, span);
  steps.push_back(invoke(member(span, "Slice", node, node),
                         {{start}, {operate(Operator::Subtract, end, start, range)}}, node));
  return sequence(node, steps);
}

const Expr *Binder::bindElement(const Node *node) {
  const Expr *object = bindValue(node->get("expression"));
  const Node *list = node->get("subscript");
  if (const std::vector<Field> &fields = object->type->fields;
      fields.size() == 1 && fields[0].count && !program.findMembers(object->type, "this[]"))
    object = buffer(object, fields[0], node);
  if (object->type->kind != Type::Span) {
    Program::Found found = program.findMembers(object->type, "this[]");
    if (!found)
      return fail(node, quote(object->type->name) + " has no elements");
    Arguments arguments = bindArguments(list);
    const Expr *indexers = methodsOf(found, node, node);
    Candidate chosen = choose(indexers, arguments);
    if (!chosen.function)
      return explainMismatch(indexers, arguments);
    const Expr *element = apply(chosen, object, arguments, node, node);
    return chosen.function->returnsReference ? read(element) : element;
  }
  if (list->parts().size() != 1)
    return fail(list, "a span takes one index");
  const Node *index = list->parts()[0]->parts().back();
  // That of an array is a copy, which would have to be allocated.
  if (index->is("range_expression") && object->type->isArray)
    return fail(index, "a range of an array is a copy; use AsSpan() first");
  if (index->is("range_expression"))
    return bindSlice(node, object, index);
  if (isFromEnd(index) && !object->isSimple && object->kind != Expr::Name &&
      object->kind != Expr::Buffer)
    return fail(index, "'^' needs a span that is in a variable");
  return make(Expr::Element, object->type->element, node, {object, bindIndex(index, object)});
}

} // namespace dcc::csharp
