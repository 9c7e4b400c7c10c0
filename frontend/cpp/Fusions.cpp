// Declarations that ask for one kernel to be made of several.
#include "dialects/dotcompute/Fusion.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace dcc {
namespace {

class FusionReader {
public:
  FusionReader(const ModuleEmitter &module, mlir::ModuleOp output)
      : module(module), output(output) {}

  void visit(const Decl *decl) {
    if (decl->getLocation().isValid() && module.isInSystemHeader(decl->getLocation()))
      return;
    if (const FunctionDecl *function = decl->getAsFunction()) {
      if (function == function->getMostRecentDecl() && isFusion(function))
        read(function);
    } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, ExportDecl>(decl)) {
      for (const Decl *inner : cast<DeclContext>(decl)->decls())
        visit(inner);
    }
  }

private:
  void read(const FunctionDecl *decl) {
    if (decl->isDefined() || decl->isTemplated())
      return module.error(decl->getLocation(), "a fused kernel has no body, and is no template");
    SmallVector<std::string> kernels, temporaries;
    for (const auto *attribute : decl->specific_attrs<AnnotateAttr>()) {
      StringRef name = attribute->getAnnotation();
      if (name == "dc::fuse" && kernels.empty())
        for (const Expr *argument : attribute->args())
          kernels.push_back(nameKernel(argument));
      else if (name == "dc::temporary")
        for (const Expr *argument : attribute->args())
          temporaries.push_back(nameSpan(argument));
      else if (name.starts_with("dc::") && name != "dc::kernel")
        module.error(attribute->getLocation(),
                     "a fused kernel takes one 'dc::fuse', and its other attributes from the "
                     "kernels that it is made of");
    }
    if (kernels.empty())
      return module.error(decl->getLocation(), "'dc::temporary' applies only beside 'dc::fuse'");
    Fusion{module.nameOf(decl), kernels, temporaries, module.locate(decl->getLocation())}.addTo(
        output);
  }

  /// A string serves for a name that is no expression alone, such as that of a template's instance.
  std::string nameKernel(const Expr *argument) {
    if (isa<clang::StringLiteral>(argument->IgnoreParenImpCasts()))
      return nameSpan(argument);
    const auto *reference = dyn_cast<DeclRefExpr>(argument->IgnoreParenImpCasts());
    const auto *function = reference ? dyn_cast<FunctionDecl>(reference->getDecl()) : nullptr;
    if (function && (isKernel(function) || isFusion(function)))
      return module.nameOf(function);
    module.error(argument->getExprLoc(), "'dc::fuse' takes kernels, or their names as strings");
    return {};
  }

  std::string nameSpan(const Expr *argument) {
    const auto *text = dyn_cast<clang::StringLiteral>(argument->IgnoreParenImpCasts());
    if (text && text->getCharByteWidth() == 1)
      return text->getString().str();
    module.error(argument->getExprLoc(), "this must be a name, as a string literal");
    return {};
  }

  const ModuleEmitter &module;
  mlir::ModuleOp output;
};

} // namespace

void recordFusions(const ModuleEmitter &module, mlir::ModuleOp output) {
  FusionReader(module, output).visit(module.ast.getTranslationUnitDecl());
}

} // namespace dcc
