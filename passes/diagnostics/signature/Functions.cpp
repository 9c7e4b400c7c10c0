// The rules that judge one function's signature.
#include "passes/diagnostics/fixes/SignatureFixes.h"
#include "passes/diagnostics/fixes/Spellings.h"
#include "passes/diagnostics/signature/Passes.h"

using namespace mlir;
using namespace dcc::source;

namespace dcc {
#define GEN_PASS_DEF_CHECKUNMARKEDPASS
#define GEN_PASS_DEF_CHECKRESULTPASS
#define GEN_PASS_DEF_CHECKRECEIVERPASS
#define GEN_PASS_DEF_CHECKPARAMETERSPASS
#define GEN_PASS_DEF_CHECKCOROUTINEPASS
#define GEN_PASS_DEF_CHECKDOCUMENTATIONPASS
#include "passes/diagnostics/signature/Passes.h.inc"

namespace {

SmallVector<FunctionOp> findFunctions(ModuleOp module, bool areKernels) {
  SmallVector<FunctionOp> functions;
  for (FactsOp facts : module.getOps<FactsOp>())
    for (FunctionOp function : facts.getOps<FunctionOp>())
      if (function.getKernel() == areKernels)
        functions.push_back(function);
  return functions;
}

SmallVector<FunctionOp> findKernels(ModuleOp module) { return findFunctions(module, true); }

std::string quote(StringRef text) { return "'" + text.str() + "'"; }

std::string nameOf(FunctionOp function) { return quote(function.getFunctionName()); }

bool couldBeKernel(FunctionOp function) {
  auto parameters = function.getOps<ParameterOp>();
  return !function.getResultType() && !function.getReceiver() && !function.getCoroutine() &&
         !function.getHostOnly() &&
         llvm::any_of(parameters, [](ParameterOp parameter) { return parameter.getSpan(); }) &&
         llvm::none_of(parameters, [](ParameterOp parameter) { return parameter.getDefectAttr(); });
}

struct CheckUnmarkedPass final : impl::CheckUnmarkedPassBase<CheckUnmarkedPass> {
  void runOnOperation() override {
    for (FunctionOp function : findFunctions(getOperation(), /*areKernels=*/false)) {
      StringRef name = function.getFunctionName();
      bool isNamedSo = name.ends_with("Kernel") || name.ends_with("_kernel");
      if (!couldBeKernel(function) || function.getReferenced() || function.getLibrary() ||
          !(function.getReadsIndices() || isNamedSo))
        continue;
      std::string sign =
          function.getReadsIndices() ? " reads a thread's index" : " is named as a kernel";
      Report{1,
             function.getLoc(),
             nameOf(function) + sign + " and nothing calls it, but it is not marked " +
                 getSpellings(function).kernelAttribute,
             {},
             markAsKernel(function)}
          .emit(function);
    }
  }
};

struct CheckResultPass final : impl::CheckResultPassBase<CheckResultPass> {
  void runOnOperation() override {
    for (FunctionOp kernel : findKernels(getOperation()))
      if (kernel.getResultType() && !kernel.getCoroutine())
        Report{2,
               kernel.getLoc(),
               "a kernel returns void, but " + nameOf(kernel) + " returns " +
                   quote(*kernel.getResultType()),
               {},
               storeResult(kernel)}
            .emit(kernel);
  }
};

struct CheckReceiverPass final : impl::CheckReceiverPassBase<CheckReceiverPass> {
  void runOnOperation() override {
    for (FunctionOp kernel : findKernels(getOperation()))
      if (kernel.getReceiver())
        Report{3,
               kernel.getLoc(),
               "a kernel that is a member must be static, but " + nameOf(kernel) + " is not",
               {},
               makeStatic(kernel)}
            .emit(kernel);
  }
};

std::string explain(ParameterOp parameter) {
  std::string remedy = "; pass a " + std::string(getSpellings(parameter).spanName) + " or a value";
  if (parameter.getMember())
    remedy.clear();
  switch (*parameter.getDefect()) {
  case Defect::Pointer:
    return "is a pointer" + remedy;
  case Defect::Reference:
    return "is a reference" + remedy;
  case Defect::Incomplete:
    return "is incomplete";
  case Defect::Size:
    return "is empty, or has 2 GiB or more";
  case Defect::Foreign:
    return "is not a type of the kernel language";
  case Defect::NestedSpan:
    return "is a span, which must be a parameter of its own";
  case Defect::NotCopyable:
    return "is not trivially copyable";
  }
  llvm_unreachable("every defect has a case");
}

struct CheckParametersPass final : impl::CheckParametersPassBase<CheckParametersPass> {
  void runOnOperation() override {
    for (FunctionOp kernel : findKernels(getOperation()))
      for (ParameterOp parameter : kernel.getOps<ParameterOp>())
        if (parameter.getDefect())
          refuse(parameter);
  }

  static void refuse(ParameterOp parameter) {
    std::string subject = parameter.getCulprit() ? quote(*parameter.getCulprit()) : "its type";
    if (parameter.getMember())
      subject = "its member " + quote(*parameter.getMember()) + " of type " + subject;
    Report report{4,
                  parameter.getLoc(),
                  "the host cannot pass " + quote(parameter.getParameterName()) +
                      " to a kernel: " + subject + " " + explain(parameter),
                  {},
                  passAsSpan(parameter)};
    if (LocationAttr member = parameter.getMemberLocationAttr())
      report.notes.push_back({member, "the member is declared here"});
    report.emit(parameter);
  }
};

struct CheckCoroutinePass final : impl::CheckCoroutinePassBase<CheckCoroutinePass> {
  void runOnOperation() override {
    for (FunctionOp kernel : findKernels(getOperation()))
      if (kernel.getCoroutine())
        Report{8,
               kernel.getLoc(),
               "a kernel runs to its end, but " + nameOf(kernel) + " is a coroutine",
               {},
               makeSynchronous(kernel)}
            .emit(kernel);
  }
};

struct CheckDocumentationPass final : impl::CheckDocumentationPassBase<CheckDocumentationPass> {
  void runOnOperation() override {
    DenseSet<Location> templates;
    for (FunctionOp kernel : findKernels(getOperation()))
      if (kernel.getExported() && !kernel.getDocumented() &&
          (!kernel.getGeneric() || templates.insert(kernel.getLoc()).second))
        Report{12,
               kernel.getLoc(),
               "kernel " + nameOf(kernel) + " has no documentation comment",
               {},
               addComment(kernel)}
            .emit(kernel);
  }
};

} // namespace
} // namespace dcc
