// A plugin for clang-tidy that keeps its checks to the project's declarations. Without it, the
// first check that asks for a node's parent walks all of MLIR's headers, in every file.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeConsumer final : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *decl : group) {
      // An instantiation is reached through its template.
      auto *function = dyn_cast<FunctionDecl>(decl);
      if (function && function->isTemplateInstantiation())
        continue;
      if (!decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation()))
        scope.push_back(decl);
    }
    return true;
  }

  // These come from a precompiled header, and are checked in the files that do without it.
  void HandleInterestingDecl(DeclGroupRef) override {}

  void HandleTranslationUnit(ASTContext &context) override { context.setTraversalScope(scope); }

  std::vector<Decl *> scope;
};

class ScopeAction final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<ScopeConsumer>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<ScopeAction> registration("tidy-scope", "");

} // namespace
