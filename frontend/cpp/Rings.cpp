#include "frontend/cpp/Rings.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/Kernels.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using mlir::Value;

namespace dcc {

QualType getQueueMessage(QualType type) {
  const TemplateArgumentList *queue =
      argumentsIfInstanceOf(type.getNonReferenceType(), "dc::queue");
  return queue ? queue->get(0).getAsType() : QualType();
}

static bool isQueue(const ParmVarDecl *parameter) {
  return !getQueueMessage(parameter->getType()).isNull();
}

bool handlesOneMessage(const FunctionDecl *decl) {
  return isRingKernel(decl) && llvm::none_of(decl->parameters(), isQueue);
}

QualType getMessageType(const ParmVarDecl *parameter) {
  if (isQueue(parameter))
    return getQueueMessage(parameter->getType());
  const auto *function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  bool isMessage = function && handlesOneMessage(function) && function->getNumParams() > 0 &&
                   function->getParamDecl(0) == parameter;
  return isMessage ? parameter->getType().getNonReferenceType().getUnqualifiedType() : QualType();
}

static bool checkMessageHandler(const ModuleEmitter &module, const FunctionDecl *decl) {
  if (decl->param_empty() ||
      !getSpanElement(decl->getParamDecl(0)->getType().getNonReferenceType()).isNull()) {
    module.error(decl->getLocation(), "a ring kernel takes a dc::queue, or else a message first");
    return false;
  }
  for (const ParmVarDecl *parameter : decl->parameters().drop_front())
    if (parameter->getName() == "incoming" || parameter->getName() == "outgoing") {
      module.error(parameter->getLocation(),
                   "'" + parameter->getName() + "' is the name of one of this kernel's queues");
      return false;
    }
  QualType reply = decl->getReturnType();
  if (reply->isVoidType() || convertMessageType(module, reply))
    return true;
  module.error(decl->getLocation(), "a ring kernel cannot reply with " + module.quote(reply) +
                                        ": a message is plain data with no pointers");
  return false;
}

bool checkQueues(const ModuleEmitter &module, const FunctionDecl *decl) {
  if (handlesOneMessage(decl))
    return checkMessageHandler(module, decl);
  auto queues = llvm::filter_to_vector(decl->parameters(), isQueue);
  size_t allowed = isRingKernel(decl) ? 2 : 0;
  if (queues.size() <= allowed)
    return true;
  module.error(queues[allowed]->getLocation(),
               allowed == 0 ? "only a 'dc::ring_kernel' can take a queue"
                            : "a ring kernel has an incoming queue, and at most one outgoing one");
  return false;
}

void FunctionEmitter::emitMessageHandler(ArrayRef<Value> arguments, Value outgoing) {
  const FunctionDecl *decl = function.decl;
  QualType request = getMessageType(decl->getParamDecl(0));
  QualType reply = decl->getReturnType().getUnqualifiedType();
  // A call may change its parameters, so each gets its own.
  auto pass = [&](const Place &source) {
    Place own = allocate(source.type);
    copy(own, source);
    return own;
  };
  emitMessageLoop(builder, flow, arguments.front(), [&](Value index) {
    SmallVector<Value> passed(arguments);
    Place message = pass(elementOf({arguments.front(), request}, index));
    bool isByAddress = isAggregate(request) || decl->getParamDecl(0)->getType()->isReferenceType();
    passed.front() = isByAddress ? message.address : load(message);
    for (auto [value, parameter] : llvm::drop_begin(llvm::zip(passed, decl->parameters())))
      if (QualType type = parameter->getType();
          isAggregate(type) && !type.isConstantStorage(ast, true, true))
        value = pass({value, type}).address;

    Place result = outgoing ? allocate(reply) : Place();
    if (Value scalar = callFunction(decl, passed, result))
      store(scalar, result);
    if (outgoing)
      copy(elementOf({outgoing, reply}, EnqueueOp::create(builder, outgoing)), result);
  });
}

} // namespace dcc
