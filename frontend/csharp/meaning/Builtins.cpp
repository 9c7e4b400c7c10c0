// Checks the calls of the library's functions that have no body.
#include "frontend/csharp/meaning/Binder.h"

namespace dcc::csharp {

static bool isWord(const Type *type) { return type->underlying()->isNumber() && type->size >= 4; }

/// The key of an array that `[SharedMemory]` declares, which no variable can have.
static std::string keyOfShared(StringRef name) { return ("<shared>" + name).str(); }

const Expr *Binder::trap(const Node *node, const Type *type, StringRef message) {
  Expr *expr = make(Expr::Builtin, type, node);
  expr->name = "trap";
  expr->value.text = message;
  return expr;
}

const Expr *Binder::sharedMemory(Expr *call) {
  const Type *element = call->typeArguments[0];
  if (element->holdsAddress())
    return fail(call->at, "shared memory cannot hold spans");
  if (!call->operands.empty() && call->operands[0]->type->kind == Type::String) {
    const std::string &wanted = call->operands[0]->value.text;
    for (const NameScope *outer = scope; outer; outer = outer->outer)
      if (const Variable *array = outer->variables.lookup(keyOfShared(wanted)))
        return convert(name(array, call->syntax), call->type);
    return fail(call->at, "this method has no [SharedMemory] with the name " + quote(wanted));
  }
  int64_t count = 1;
  bool isFixed = !call->operands.empty();
  for (const Expr *size : call->operands) {
    isFixed &= size->kind == Expr::Literal;
    count *= size->kind == Expr::Literal ? std::max<int64_t>(0, size->value.integer) : 1;
  }
  if (count < 1 || count > INT32_MAX / element->size)
    return fail(call->at, "a shared array has at least one element, and under 2 GiB");
  call->name = isFixed ? "shared" : "dynamic_shared";
  call->offset = count;
  function->builtins.push_back(call);
  return call;
}

void Binder::declareSharedArrays() {
  for (const Node *attribute : findAttributes(function->node, "SharedMemory")) {
    hasFailed = false;
    const Type *element = nullptr;
    std::string key;
    Operands size;
    for (const Node *argument : argumentsOf(attribute)) {
      const Node *value = argument->parts().back();
      if (value->is("typeof_expression")) {
        element = bindType(value->get("type"));
      } else if (argument->name() == "ZeroInitialize") {
        if (bindConstant(value, type(Type::Bool))->value.integer)
          fail(argument, "dcc does not zero shared memory; have the threads store the zeros");
      } else if (argument->name() != "Alignment" && argument->name() != "MetalBindingIndex") {
        const Expr *given = bindConstant(value);
        if (given->type->kind == Type::String)
          key = keyOfShared(given->value.text);
        else
          size = {convert(given, type(Type::Int))};
      }
    }
    if (!element || key.empty())
      fail(attribute, "[SharedMemory] takes a type and a name");
    if (hasFailed)
      continue;
    Expr *array = make(Expr::Builtin, program.getSpan(element, false), attribute, size);
    array->typeArguments = {element};
    evaluate(assign(name(declare(key, array->type, attribute), attribute), sharedMemory(array),
                    attribute));
  }
}

const Expr *Binder::builtin(Expr *call) {
  const Function *callee = call->function;
  if (!llvm::is_sorted(call->positions))
    return fail(call->at, "the arguments of an intrinsic must be in their order");
  call->kind = Expr::Builtin;
  call->name = callee->builtin;
  llvm::append_range(call->typeArguments, llvm::make_second_range(callee->context.typeArguments));
  StringRef operation = callee->builtin;
  std::string subject = quote(call->at->name());
  if (operation == "shared")
    return sharedMemory(call);
  if (operation == "size_of")
    return integer(call->syntax, call->typeArguments[0]->size);
  if (operation == "barrier" && !call->operands.empty()) {
    constexpr int64_t kTile = 3, kSystem = 4;
    if (int64_t scope = call->operands[0]->value.integer;
        scope < 0 || scope == kTile || scope > kSystem)
      return fail(call->at, "this scope needs a count: use TileBarrier or NamedBarrier");
  }
  if (operation.starts_with("atomic_") || operation.starts_with("warp_")) {
    const Type *word = call->operands[0]->type;
    bool isBitwise = llvm::is_contained({"atomic_and", "atomic_or", "atomic_xor"}, operation);
    if (!isWord(word) || (isBitwise && word->isFloating()))
      return fail(call->at, subject + " takes 32 and 64-bit " +
                                (isBitwise ? "integers" : "numbers") + ", but this is " +
                                quote(word->name));
  }
  if (operation == "bit_cast" || operation.starts_with("shuffle")) {
    const Type *from = call->operands[0]->type;
    if (from->holdsAddress() || call->type->holdsAddress() || from->size != call->type->size)
      return fail(call->at, subject + " takes plain data, of the size of its result");
  }
  if (operation == "barrier" || operation == "fence" || operation == "tile_barrier" ||
      operation == "atomic_load" || operation == "atomic_store")
    if (const Expr *last = call->operands.empty() ? nullptr : call->operands.back();
        last && last->kind != Expr::Literal)
      return fail(last->syntax, "this argument of " + subject + " must be a constant");
  if (operation == "tile_barrier")
    if (int64_t threads = call->operands[0]->value.integer; threads < 1 || threads > kMostThreads)
      return fail(call->at, "a tile has 1 to " + Twine(kMostThreads) + " threads");
  function->builtins.push_back(call);
  return call;
}

} // namespace dcc::csharp
