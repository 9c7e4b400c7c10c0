// Declares the kernels of a translation unit, and turns their parameters into C++ objects.
#include "frontend/common/Kernels.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/ReadOnly.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/Rings.h"

using namespace clang;
using mlir::Value;

namespace dcc {

void ModuleEmitter::declareKernels(ArrayRef<const FunctionDecl *> definitions) {
  SmallVector<const FunctionDecl *> templates;
  bool hasKernels = false;
  for (const FunctionDecl *function : definitions)
    if (takesPointers() && isExported(function) && isKernel(function))
      for (const ParmVarDecl *parameter : function->parameters())
        findHostPointers(parameter->getType(), /*isInBuffer=*/false);
  for (const FunctionDecl *function : definitions) {
    if (function->isDependentContext()) {
      if (!function->getLexicalDeclContext()->isDependentContext() &&
          checkIsKernel(*this, function))
        templates.push_back(function);
    } else if (isExported(function) && checkIsKernel(*this, function)) {
      hasKernels = true;
      if (const ParmVarDecl *image = findImageParameter(function))
        leaveOut(nullptr, image->getLocation(),
                 "a kernel cannot use images or samplers, such as " +
                     quote(image->getType().getUnqualifiedType()));
      else if (checkKernel(function))
        declareKernel(function);
    }
  }
  if (!hasKernels)
    explainTemplates(templates);
}

void ModuleEmitter::explainTemplates(ArrayRef<const FunctionDecl *> templates) const {
  DiagnosticsEngine &engine = ast.getDiagnostics();
  unsigned id = engine.getCustomDiagID(
      DiagnosticsEngine::Warning,
      "'%0' is a template, so only an explicit instantiation%select{|, a launch or '--kernel' with "
      "its arguments}1 makes a kernel of it");
  if (!engine.getIgnoreAllWarnings())
    for (const FunctionDecl *generic : templates)
      engine.Report(generic->getLocation(), id) << nameOf(generic) << isCuda;
}

bool ModuleEmitter::checkKernel(const FunctionDecl *decl) const {
  if (decl->isVariadic())
    error(decl->getLocation(),
          "a kernel cannot take C variable arguments, but '" + nameOf(decl) + "' does");
  if (takesPointers() && isRingKernel(decl)) {
    error(decl->getLocation(), "a ring kernel cannot be written in OpenCL C or CUDA C");
    return false;
  }
  // The rules report these from the source facts, as they do a parameter's type.
  return !decl->isVariadic() && !hasReceiver(decl) && !isCoroutine(decl) &&
         (decl->getReturnType()->isVoidType() || handlesOneMessage(decl)) &&
         checkQueues(*this, decl);
}

static SmallVector<KernelParameter> describeParameters(const ModuleEmitter &module,
                                                       const FunctionDecl *decl) {
  SmallVector<KernelParameter> parameters;
  auto addQueue = [&](mlir::Location location, QualType message, StringRef name) {
    parameters.emplace_back(location, convertMessageType(module, message), name,
                            getMessageDirection(module, message));
  };
  for (auto [parameter, name] : llvm::zip(decl->parameters(), nameParameters(decl))) {
    mlir::Location location = module.locate(parameter->getLocation());
    if (QualType message = getMessageType(parameter); !message.isNull())
      addQueue(location, message,
               getQueueMessage(parameter->getType()).isNull() ? "incoming" : name);
    else
      parameters.emplace_back(location, convertParameterType(module, parameter->getType()), name);
  }
  if (!decl->getReturnType()->isVoidType())
    addQueue(module.locate(decl->getLocation()), decl->getReturnType(), "outgoing");
  return parameters;
}

void ModuleEmitter::declareKernel(const FunctionDecl *decl) {
  std::string name = nameOf(decl);
  if (mlir::Operation *other = symbols.lookup(name)) {
    error(decl->getLocation(),
          "two kernels are named '" + name + "'; the host picks a kernel by name");
    auto earlier =
        llvm::find_if(functions, [&](const Function &kernel) { return kernel.op == other; });
    note(earlier->decl->getLocation(), "the other is here");
    return;
  }

  SmallVector<KernelParameter> parameters = describeParameters(*this, decl);
  if (llvm::any_of(parameters, [](const KernelParameter &parameter) { return !parameter.type; }))
    return;
  // With pointers, one parameter may take several of the kernel's. `passParameter` adds them.
  if (takesPointers())
    parameters.clear();
  KernelOp kernel = createKernel(locate(decl->getLocation()), name, parameters);
  applyAttributes(*this, decl, kernel);
  symbols.insert(kernel);
  functions.push_back({decl, kernel, nullptr, {}, {}});
}

void ModuleEmitter::defineKernel(Function &kernel) {
  FunctionEmitter emitter(*this, kernel);
  CodeBuilder &builder = emitter.getBuilder();
  bool isPerMessage = handlesOneMessage(kernel.decl);
  SmallVector<Value> arguments;
  if (takesPointers()) {
    for (auto [parameter, name] : llvm::zip(kernel.decl->parameters(), nameParameters(kernel.decl)))
      arguments.push_back(passParameter(emitter, parameter, parameter->getType(), name));
    return emitter.emitBody(arguments);
  }
  for (auto [argument, parameter] :
       llvm::zip(kernel.getEntry().getArguments(), kernel.decl->parameters())) {
    if (!getMessageType(parameter).isNull()) {
      arguments.push_back(DataOp::create(builder, argument));
      if (!isPerMessage) {
        Place queue = emitter.allocate(parameter->getType().getNonReferenceType());
        builder.store(std::exchange(arguments.back(), queue.address), queue.address);
      }
    } else if (isa<SpanType>(argument.getType())) {
      Place span = emitter.allocate(parameter->getType(), parameter->getName());
      Value data = DataOp::create(builder, argument);
      emitter.storeSpan(span, data, SizeOp::create(builder, argument));
      arguments.push_back(span.address);
    } else if (isAggregate(parameter->getType())) {
      arguments.push_back(AddressOp::create(builder, argument));
      aggregateParameters.push_back({&kernel, parameter, arguments.back()});
    } else {
      arguments.push_back(argument);
    }
  }
  if (!isPerMessage)
    return emitter.emitBody(arguments);
  Value outgoing = cast<KernelOp>(kernel.op).getQueue(1);
  emitter.emitMessageHandler(arguments, outgoing ? DataOp::create(builder, outgoing) : Value());
}

void ModuleEmitter::copyIfWritten(const AggregateParameter &parameter) {
  QualType type = parameter.decl->getType();
  if (type.isConstantStorage(ast, /*ExcludeCtor=*/true, /*ExcludeDtor=*/true) ||
      isOnlyRead(parameter.address, symbols))
    return;
  FunctionEmitter emitter(*this, *parameter.kernel);
  Value shared = parameter.address;
  emitter.getBuilder().setInsertionPointAfterValue(shared);
  Place own = emitter.allocate(type, parameter.decl->getName());
  shared.replaceAllUsesWith(own.address);
  emitter.copy(own, {shared, type});
}

} // namespace dcc
