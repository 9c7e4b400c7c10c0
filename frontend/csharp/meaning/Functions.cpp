// Makes the functions that kernels need, and binds their bodies.
#include "frontend/csharp/meaning/Binder.h"
#include "llvm/ADT/DenseSet.h"

namespace dcc::csharp {

static constexpr size_t kMostFunctions = 100'000;

llvm::SetVector<const Function *> findReachable(const Function *root) {
  llvm::SetVector<const Function *> found;
  found.insert(root);
  for (size_t next = 0; next < found.size(); ++next)
    for (const Function::Call &call : found[next]->calls)
      found.insert(call.callee);
  return found;
}

static Parameter::Passing passingOf(const Node *parameter) {
  if (parameter->has("in") || parameter->has("readonly"))
    return Parameter::In;
  if (parameter->has("out"))
    return Parameter::Out;
  return parameter->has("ref") ? Parameter::Ref : Parameter::Value;
}

void Program::declareSignature(Function &function) {
  const Member *member = function.member;
  const Context &context = function.context;
  auto declare = [&](StringRef name, const Type *type, const Node *node, bool isAlias) {
    return &variables.emplace_back(
        Variable{name.str(), type, node, &function, isAlias ? Variable::Alias : Variable::Own});
  };
  if (!member->isStatic) {
    function.self = declare("this", context.owner, member->node, true);
    function.self->isReadOnly = member->kind != Member::Constructor &&
                                !function.node->has("init") &&
                                (member->node->has("readonly") || function.node->has("readonly") ||
                                 member->owner->node()->has("readonly"));
  }
  const Node *list = member->kind == Member::Indexer ? member->node->get("parameters")
                                                     : member->node->find("parameter_list");
  for (const Node *item : list ? list->children : Node::List()) {
    // The grammar spreads a `params` array over the list itself.
    if (item->is("params"))
      function.parameters.push_back({declare("", getForeign(item), item, false)});
    if (!item->is("parameter"))
      continue;
    Parameter parameter{nullptr, passingOf(item), item->get("type"), item->after("=")};
    const Type *type = parameter.type ? resolve(parameter.type, context) : getForeign(item);
    // A kernel's `KernelContext` is no argument, but a name for the intrinsics.
    if (type == getLibraryType("KernelContext") &&
        !findAttributes(member->node, "Kernel").empty()) {
      function.context.typeArguments.emplace_back(item->name(), type);
      continue;
    }
    parameter.variable = declare(item->name(), type, item->get("name") ? item->get("name") : item,
                                 parameter.passing != Parameter::Value);
    parameter.variable->isReadOnly = parameter.passing == Parameter::In;
    function.parameters.push_back(parameter);
  }
  function.result = get(Type::Void);
  if (member->kind == Member::Constructor)
    return;
  const Node *result = member->getTypeNode();
  const Type *type = resolve(result, context);
  if (function.node->has("set") || function.node->has("init")) {
    function.parameters.push_back({declare("value", type, function.node, false)});
    return;
  }
  // A static array is a table, which no kernel can change.
  function.result =
      member->isStored() && type->kind == Type::Span ? getSpan(type->element, true) : type;
  function.returnsReference = result->is("ref_type");
  function.returnsReadOnly = result->has("readonly");
}

Function *Program::getFunction(const Member *member, const Node *node, const Type *owner,
                               const std::vector<const Type *> &typeArguments,
                               const Function *outer) {
  Context context = outer ? outer->context : contextOf(member, owner);
  std::vector<const void *> key{member, node, context.owner};
  llvm::append_range(key, typeArguments);
  auto [entry, isNew] = functions.try_emplace(key, Function{member, node, context});
  Function &function = entry->second;
  if (!isNew)
    return &function;
  if (const Node *list = member->node->find("type_parameter_list"))
    for (auto [parameter, argument] : llvm::zip(list->parts(), typeArguments))
      function.context.typeArguments.emplace_back(parameter->name(), argument);
  declareSignature(function);
  if (node->file->isLibrary)
    for (const Node *attribute : findAttributes(member->node, "Builtin"))
      function.builtin = node->file->strings.at(attribute->children[1]->children[1]->begin);
  return &function;
}

void Program::need(Function *function, Function *caller, const Node *at) {
  if (caller)
    caller->calls.push_back({function, at});
  if (std::exchange(function->isNeeded, true))
    return;
  function->caller = caller;
  function->calledAt = at;
  needed.push_back(function);
}

void Program::bindNeeded() {
  for (; !needed.empty(); needed.pop_front()) {
    Function *function = needed.front();
    if (functions.size() > kMostFunctions) {
      error(function, function->node,
            "the kernels need more than " + Twine(kMostFunctions) + " methods");
      return needed.clear();
    }
    Binder(*this, *function).bindBody();
  }
}

void Program::error(const Function *function, const Node *node, const Twine &text) {
  constexpr size_t kMostNotes = 10;
  for (; node->file->isLibrary && function && function->caller; function = function->caller)
    node = function->calledAt;
  Message &message = messages.error(node->position(), text);
  for (; function && function->caller && message.notes.size() < kMostNotes;
       function = function->caller)
    if (!function->calledAt->file->isLibrary)
      message.notes.emplace_back(function->calledAt->position(), "called from");
}

void Program::checkRecursion(const Function *kernel) {
  llvm::DenseSet<const Function *> open, done;
  auto visit = [&](auto &self, const Function *function) -> void {
    open.insert(function);
    for (auto [callee, at] : function->calls)
      if (open.contains(callee))
        error(function, at,
              "a kernel cannot use recursion, but " + quote(callee->member->name) +
                  " calls itself");
      else if (done.insert(callee).second)
        self(self, callee);
    open.erase(function);
  };
  visit(visit, kernel);
}

} // namespace dcc::csharp
