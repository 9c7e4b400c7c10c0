#include "frontend/csharp/meaning/Kernels.h"
#include "frontend/csharp/meaning/Binder.h"
#include "llvm/ADT/StringExtras.h"

namespace dcc::csharp {

std::string qualifiedName(const Member *member) {
  StringRef owner = member->owner->fullName;
  return llvm::join(llvm::split(owner, '.'), "::") + (owner.empty() ? "" : "::") + member->name;
}

std::string directionOf(const Type *message) {
  if (message->declaration)
    for (const Node *attribute : message->declaration->findAttributes("RingKernelMessage"))
      for (const Node *argument : argumentsOf(attribute))
        if (std::string value = argument->parts().back()->name().lower();
            argument->name() == "Direction" && (value == "input" || value == "output"))
          return value;
  return "bidirectional";
}

static std::optional<Type::Flaw> findAddress(const Type *type) {
  if (type->kind == Type::Span || type->kind == Type::Queue)
    return Type::Flaw{{}, "", "", type};
  // .NET orders a tuple's fields as it likes.
  if (type->isTuple())
    return Type::Flaw{{}, "it has no fixed layout", "", type};
  for (const Field &field : type->fields)
    if (std::optional<Type::Flaw> inner = findAddress(field.type)) {
      inner->member = field.name + (inner->member.empty() ? "" : ".") + inner->member;
      inner->position = inner->position.file ? inner->position : field.member->position();
      return inner;
    }
  return std::nullopt;
}

std::optional<Type::Flaw> findDefect(Program &program, const Parameter &parameter) {
  const Type *type = parameter.variable->type;
  if (std::optional<Type::Flaw> flaw = program.layOut(type))
    return flaw;
  if (parameter.passing == Parameter::Ref || parameter.passing == Parameter::Out)
    return Type::Flaw{{}, "it is a reference", "", type};
  if (type->kind != Type::Span && type->kind != Type::Queue)
    return findAddress(type);
  return type->element ? findAddress(type->element) : std::nullopt;
}

namespace {

class KernelBinder {
public:
  KernelBinder(Program &program, Kernel &kernel)
      : program(program), kernel(kernel), function(*kernel.function),
        name(function.node->get("name")) {}

  void run(bool isRing) {
    if (function.node->find("type_parameter_list") || !function.member->owner->parameters.empty())
      return refuse(name, "a kernel cannot be generic; call this method from one that is not");
    if (isRing)
      chooseStyle();
    else if (const Parameter *queue = findQueue(0))
      refuse(queue->variable->node, "only a [RingKernel] can take a queue or a context");
    readAttributes(program, kernel);
    kernel.isRefused |= !function.member->isStatic || function.node->has("async") ||
                        (function.result->kind != Type::Void && kernel.style != Kernel::PerMessage);
    for (const Parameter &parameter : function.parameters) {
      std::optional<Type::Flaw> defect = findDefect(program, parameter);
      if (defect && !defect->culprit)
        refuse(parameter.variable->node, "the host cannot pass " + quote(parameter.variable->name) +
                                             " to a kernel: " + defect->reason);
      kernel.isRefused |= defect.has_value();
    }
    if (kernel.isRefused)
      return;
    if (function.result->kind != Type::Void)
      setReply(function.result, name);
    if (kernel.isRefused)
      return;
    program.need(&function, nullptr, nullptr);
    program.bindNeeded();
    program.checkRecursion(&function);
    for (const Function *callee : findReachable(&function)) {
      kernel.isRefused |= !callee->readOnlyWrites.empty();
      for (const Expr *builtin : callee->builtins)
        checkBuiltin(callee, builtin);
    }
  }

private:
  void refuse(const Node *node, const Twine &message, const Function *within = nullptr) {
    program.error(within, node, message);
    kernel.isRefused = true;
  }

  [[nodiscard]] const Parameter *findQueue(size_t ordinal) const {
    for (const Parameter &parameter : function.parameters)
      if (parameter.variable->type->kind == Type::Queue && ordinal-- == 0)
        return &parameter;
    return nullptr;
  }

  void chooseStyle() {
    const std::vector<Parameter> &parameters = function.parameters;
    auto typeOf = [&](size_t index) { return parameters[index].variable->type; };
    const Parameter *first = findQueue(0);
    bool hasContext = first && !first->variable->type->element;
    kernel.style = first && !hasContext ? Kernel::Queues : Kernel::PerMessage;
    kernel.message = hasContext ? 1 : 0;
    if (const Parameter *second = findQueue(1), *extra = findQueue(2);
        extra || (second && (hasContext || !second->variable->type->element)))
      return refuse((extra ? extra : second)->variable->node,
                    "a ring kernel takes a context, or an incoming queue and an outgoing one");
    if (kernel.style == Kernel::Queues)
      return;
    if (parameters.size() == 2 && typeOf(0)->isReadOnly && typeOf(1)->kind == Type::Span &&
        !typeOf(1)->isReadOnly && typeOf(0)->element->kind != Type::Byte) {
      kernel.style = Kernel::PerElement;
      kernel.reply = typeOf(1)->element;
      return;
    }
    if (parameters.size() <= kernel.message || typeOf(kernel.message)->holdsAddress())
      return refuse(name, "a ring kernel takes an IMessageQueue<T>, or else a message first, or a "
                          "RingKernelContext and then a message");
    for (const Parameter &parameter : llvm::drop_begin(parameters, kernel.message + 1))
      if (StringRef word = parameter.variable->name; word == "incoming" || word == "outgoing")
        refuse(parameter.variable->node,
               quote(word) + " is the name of one of this kernel's queues");
  }

  void setReply(const Type *type, const Node *node, const Function *within = nullptr) {
    if (program.layOut(type) || findAddress(type))
      refuse(node, "a message is plain data, but " + quote(type->name) + " is not", within);
    else if (kernel.reply && kernel.reply != type)
      refuse(node,
             "a ring kernel has one outgoing queue, but this one sends both " +
                 quote(kernel.reply->name) + " and " + quote(type->name),
             within);
    else
      kernel.reply = type;
  }

  /// Several can share the launch's memory only if each is made once, in a known order.
  void checkDynamicShared(const Function *within, const Expr *array) {
    const Node *holder = array->syntax->parent, *body = function.node->get("body");
    isSharedInOrder &= within == &function && holder->is("variable_declarator") &&
                       holder->parent->parent->parent == body && !body->find("labeled_statement");
    if (array->operands.empty() && std::exchange(hasUnsizedShared, true))
      refuse(array->at,
             "the launch sizes one shared array, and this is the kernel's second; give it a length",
             within);
    else if (std::exchange(hasDynamicShared, true) && !isSharedInOrder)
      refuse(array->at,
             "with several shared arrays of no constant length, each must initialise a variable at "
             "the top of the kernel",
             within);
  }

  void checkBuiltin(const Function *within, const Expr *builtin) {
    if (builtin->name == "dynamic_shared")
      checkDynamicShared(within, builtin);
    if (!builtin->name.ends_with("enqueue") || builtin->operands[0]->type->element)
      return;
    setReply(builtin->operands.back()->type, builtin->at, within);
    std::string target = builtin->operands.size() == 3 ? builtin->operands[1]->value.text : "";
    if (destination.value_or(target) != target)
      refuse(builtin->at, "a ring kernel has one outgoing queue, so it sends to one place", within);
    destination = target;
  }

  Program &program;
  Kernel &kernel;
  Function &function;
  const Node *name;
  bool hasDynamicShared = false, hasUnsizedShared = false, isSharedInOrder = true;
  std::optional<std::string> destination;
};

/// Whether a declaration that could not be parsed starts with a kernel's attribute.
bool seemsMarked(const Node *broken) {
  StringRef text = broken->text();
  for (StringRef word : {"[Kernel", "[RingKernel"})
    if (size_t at = text.find(word);
        at != StringRef::npos && text.substr(at + word.size()).take_while(isNameByte).empty())
      return true;
  return false;
}

bool isMarked(const Node *node) {
  return !findAttributes(node, "Kernel").empty() || !findAttributes(node, "RingKernel").empty();
}

} // namespace

std::vector<Kernel> bindKernels(Program &program) {
  std::vector<Kernel> kernels;
  llvm::StringMap<const Member *> names;
  for (const Member *member : program.getMembers()) {
    const Node *node = member->node;
    if (node->problem && (isMarked(node) || seemsMarked(node))) {
      program.messages.error(node->problem->position, node->problem->text);
      continue;
    }
    if (member->kind != Member::Method)
      continue;
    if (const Node *body = node->get("body"))
      body->any([&](const Node *inner) {
        if (inner->is("local_function_statement") && isMarked(inner))
          program.error(nullptr, inner,
                        "a kernel must be a method of a type, and not a local function");
        return false;
      });
    if (!isMarked(node) || !node->is("method_declaration"))
      continue;
    Node::List rings = findAttributes(node, "RingKernel");
    Kernel kernel{qualifiedName(member), program.getFunction(member, node, nullptr),
                  (rings.empty() ? findAttributes(node, "Kernel") : rings)[0]};
    if (auto [other, isNew] = names.try_emplace(kernel.name, member); !isNew) {
      program.messages
          .error(member->position(), "two kernels are named " + quote(kernel.name) +
                                         "; the host picks a kernel by name")
          .notes.emplace_back(other->second->position(), "the other is here");
      continue;
    }
    KernelBinder(program, kernel).run(!rings.empty());
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

} // namespace dcc::csharp
