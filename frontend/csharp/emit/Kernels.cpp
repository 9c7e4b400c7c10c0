// Makes the op of a kernel, and turns its parameters into those of its method.
#include "frontend/common/Kernels.h"
#include "frontend/csharp/emit/FunctionEmitter.h"
#include "llvm/ADT/StringExtras.h"

using mlir::Value;

namespace dcc::csharp {
namespace {

/// As the host sees it.
mlir::Type dataType(mlir::MLIRContext &context, const Type *type) {
  if (type->underlying()->isInteger() && !type->isSigned())
    return mlir::IntegerType::get(&context, 8 * type->size, mlir::IntegerType::Unsigned);
  if (!type->isAggregate())
    return scalarType(context, type);
  llvm::SmallVector<FieldAttr> fields;
  int64_t end = 0;
  std::multimap<int64_t, Field> ordered;
  for (const Field &field : type->fields)
    ordered.emplace(field.offset, field);
  // Of fields that overlap, the host sees the first.
  for (const Field &field : llvm::make_second_range(ordered)) {
    if (field.offset < end)
      continue;
    mlir::Type inner = dataType(context, field.type);
    if (field.count)
      inner = ArrayType::get(&context, field.count, inner);
    fields.push_back(
        FieldAttr::get(&context, mlir::StringAttr::get(&context, field.name), inner, field.offset));
    end = field.offset + sizeOf(inner);
  }
  StringRef dotted = type->arguments.empty() ? type->declaration->fullName : type->name;
  std::string name = llvm::join(llvm::split(dotted, '.'), "::");
  return StructType::get(&context, mlir::StringAttr::get(&context, name), type->size,
                         type->alignment, fields);
}

class KernelEmitter {
public:
  KernelEmitter(ModuleEmitter &module, const Kernel &kernel)
      : module(module), kernel(kernel), function(*kernel.function), builder(&module.context) {}

  KernelOp run() {
    declareParameters();
    KernelOp op =
        createKernel(locate(module.context, function.member->position()), kernel.name, parameters);
    configure(op);
    define(op);
    return op;
  }

private:
  [[nodiscard]] bool isPerMessage() const {
    return kernel.style == Kernel::PerMessage || kernel.style == Kernel::PerElement;
  }

  void add(mlir::Type type, StringRef name, const Node *node, StringRef direction = {}) {
    parameters.emplace_back(locate(module.context, node->position()), type, name, direction);
  }

  void addQueue(const Type *message, StringRef name, const Node *node) {
    add(SpanType::get(&module.context, dataType(module.context, message), false), name, node,
        directionOf(message));
  }

  void declareParameters() {
    for (auto [index, parameter] : llvm::enumerate(function.parameters)) {
      const Variable *variable = parameter.variable;
      const Type *type = variable->type;
      if (isPerMessage() && index == kernel.message)
        addQueue(type->kind == Type::Span ? type->element : type, "incoming", variable->node);
      else if (kernel.style == Kernel::PerElement || (type->kind == Type::Queue && !type->element))
        continue;
      else if (type->kind == Type::Queue)
        addQueue(type->element, variable->name, variable->node);
      else if (type->kind == Type::Span)
        add(SpanType::get(&module.context, dataType(module.context, type->element),
                          type->isReadOnly),
            variable->name, variable->node);
      else
        add(dataType(module.context, type), variable->name, variable->node);
    }
    if (kernel.reply)
      addQueue(kernel.reply, "outgoing", function.node->get("name"));
  }

  mlir::Attribute convert(const Kernel::Setting &setting) {
    if (const auto *count = std::get_if<int32_t>(&setting))
      return builder.getI32IntegerAttr(*count);
    if (const auto *name = std::get_if<std::string>(&setting))
      return builder.getStringAttr(*name);
    const auto *names = std::get_if<std::vector<std::string>>(&setting);
    if (!names)
      return builder.getUnitAttr();
    llvm::SetVector<StringRef> distinct(names->begin(), names->end());
    return builder.getStrArrayAttr(distinct.getArrayRef());
  }

  void configure(KernelOp op) {
    mlir::NamedAttrList settings;
    for (const auto &[name, setting] : kernel.settings)
      settings.set(name, convert(setting));
    for (const Kernel::NativeCode &code : kernel.nativeCode)
      addNativeCode(settings, code.backend, code.text,
                    locate(module.context, code.node->position()));
    if (!kernel.block.empty())
      op.setBlockSize(kernel.block);
    module.barrier = {};
    // `readAttributes` has checked that a tile or a named barrier has its capacity.
    if (auto scope = llvm::cast_if_present<mlir::StringAttr>(settings.get("barrier_scope"));
        scope && !symbolizeScope(scope.getValue())) {
      settings.erase("barrier_scope");
      auto threads = llvm::cast<mlir::IntegerAttr>(settings.erase("barrier_capacity"));
      module.barrier = {scope == "named", static_cast<int32_t>(threads.getInt())};
    }
    applySettings(op, std::move(settings), kernel.style != Kernel::NoRing);
  }

  /// What a function takes for `parameter`, given the value of its type.
  static Value pass(FunctionEmitter &emitter, const Parameter &parameter, Value value) {
    const Type *type = parameter.variable->type;
    if (!type->isAggregate() && parameter.passing == Parameter::Value)
      return value;
    if (type->isAggregate() && parameter.passing == Parameter::In)
      return value;
    Value own = emitter.allocate(type, parameter.variable->name);
    emitter.store(type, value, own);
    return own;
  }

  static Value read(FunctionEmitter &emitter, const Type *type, Value argument) {
    CodeBuilder &code = emitter.builder;
    if (type->kind == Type::Struct)
      return AddressOp::create(code, argument);
    if (type->kind != Type::Span && type->kind != Type::Queue)
      return argument;
    Value data = DataOp::create(code, argument);
    return type->kind == Type::Queue ? data
                                     : emitter.makeSpan(type, data, SizeOp::create(code, argument));
  }

  void handleMessage(FunctionEmitter &emitter, KernelOp op, Value message, Value outgoing) {
    CodeBuilder &code = emitter.builder;
    Value reply;
    llvm::SmallVector<Value> arguments;
    if (function.result->isAggregate())
      arguments.push_back(reply = emitter.allocate(function.result));
    for (auto [index, parameter] : llvm::enumerate(function.parameters)) {
      const Type *type = parameter.variable->type;
      Value value;
      if (kernel.style == Kernel::PerElement) {
        Value element = emitter.allocate(type->element);
        if (index == 0)
          emitter.store(type->element, emitter.load(type->element, message), element);
        else
          emitter.clear(type->element, reply = element);
        value = emitter.makeSpan(type, element, code.constant(code.getI32Type(), 1));
      } else if (index < kernel.message) {
        value = outgoing ? outgoing : code.zero(code.getPointerType());
      } else if (index == kernel.message) {
        value = emitter.detach(type, emitter.load(type, message));
      } else {
        value = read(emitter, type, op.getArgument(index - kernel.message));
      }
      arguments.push_back(pass(emitter, parameter, value));
    }
    Value returned = code.call(module.require(&function), arguments);
    if (reply)
      returned = emitter.load(kernel.reply, reply);
    if (returned)
      emitter.store(kernel.reply, returned,
                    code.element(outgoing, EnqueueOp::create(code, outgoing), kernel.reply->size));
  }

  void define(KernelOp op) {
    FunctionEmitter emitter(module, function, op.front());
    CodeBuilder &code = emitter.builder;
    if (!isPerMessage()) {
      llvm::SmallVector<Value> arguments;
      for (auto [parameter, argument] : llvm::zip(function.parameters, op.getArguments()))
        arguments.push_back(
            pass(emitter, parameter, read(emitter, parameter.variable->type, argument)));
      return emitter.emitBody(arguments, /*isKernel=*/true);
    }
    Value incoming = DataOp::create(code, op.getQueue(0));
    Value outgoing = kernel.reply ? DataOp::create(code, op.getQueue(1)) : Value();
    emitMessageLoop(code, emitter.flow, incoming, [&](Value index) {
      int64_t size = sizeOf(op.getParameterDataType(0));
      handleMessage(emitter, op, code.element(incoming, index, size), outgoing);
    });
  }

  ModuleEmitter &module;
  const Kernel &kernel;
  const Function &function;
  mlir::Builder builder;
  llvm::SmallVector<KernelParameter> parameters;
};

} // namespace

void ModuleEmitter::emitKernel(const Kernel &kernel) {
  module->push_back(KernelEmitter(*this, kernel).run());
  defineRequired();
}

} // namespace dcc::csharp
