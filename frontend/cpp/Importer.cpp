#include "frontend/cpp/Importer.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/cuda/HostCode.h"
#include "frontend/cpp/facts/Facts.h"
#include "frontend/cpp/facts/HeldErrors.h"
#include "frontend/cpp/facts/Pragmas.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace dcc {
namespace {

class Importer final : public SemaConsumer {
public:
  Importer(mlir::MLIRContext &context, mlir::OwningOpRef<mlir::ModuleOp> &result,
           const CudaTokens *tokens)
      : context(context), result(result), tokens(tokens) {
    context.loadDialect<source::SourceDialect>();
  }

  void InitializeSema(Sema &sema) override {
    preprocessor = &sema.getPreprocessor();
    held.emplace(sema, /*holdsAll=*/tokens != nullptr);
  }

  void HandleTranslationUnit(ASTContext &ast) override {
    ModuleEmitter emitter(ast, context);
    if (tokens)
      ignoreHostCode(emitter, *tokens, *held);
    FactBuilder facts(emitter, findDefinitions(ast));
    SmallVector<const FunctionDecl *> damaged, coroutines;
    bool isExplained = held->release([&](const HeldError &error) {
      damaged.push_back(error.function);
      if (error.kind != HeldError::Coroutine)
        return recordReadOnlyWrite(facts, error);
      coroutines.push_back(error.function);
      return isKernel(error.function) && isExported(error.function) &&
             llvm::is_contained(facts.definitions, error.function);
    });
    if (!isExplained)
      return;
    if (!damaged.empty())
      emitter.tolerateFailures(damaged);
    mlir::OwningOpRef<mlir::ModuleOp> module = emitter.run(facts.definitions);
    recordFusions(emitter, *module);
    if (ast.getDiagnostics().hasErrorOccurred())
      return;
    recordSignatures(facts, coroutines);
    for (const FunctionDecl *function : emitter.getEmitted())
      recordBody(facts, function);
    recordPragmas(facts, *preprocessor);
    module->push_back(facts.finish());
    result = std::move(module);
  }

private:
  mlir::MLIRContext &context;
  mlir::OwningOpRef<mlir::ModuleOp> &result;
  const CudaTokens *tokens;
  Preprocessor *preprocessor = nullptr;
  std::optional<HeldErrors> held;
};

} // namespace

std::unique_ptr<ASTConsumer> createImporter(mlir::MLIRContext &context,
                                            mlir::OwningOpRef<mlir::ModuleOp> &module,
                                            const CudaTokens *tokens) {
  return std::make_unique<Importer>(context, module, tokens);
}

} // namespace dcc
