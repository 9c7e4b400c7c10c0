#include "frontend/cpp/Definitions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace dcc {
namespace {

struct Finder {
  bool isUsers(const Decl *decl) const {
    return decl->getLocation().isValid() && !sources.isInSystemHeader(decl->getLocation());
  }

  void visit(const Decl *decl) {
    // Looking inside would load the whole standard library from a preamble.
    if (decl->isFromASTFile() && !isUsers(decl))
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
      function = function->getDefinition();
      if (function && !function->isImplicit() &&
          (function->getMostRecentDecl()->hasAttr<AnnotateAttr>() || isUsers(function)) &&
          visited.insert(function).second)
        definitions.push_back(function);
    } else if (const auto *generic = dyn_cast<FunctionTemplateDecl>(decl)) {
      visit(generic->getTemplatedDecl());
      for (const FunctionDecl *instance : generic->specializations())
        visit(instance);
    } else if (const auto *generic = dyn_cast<ClassTemplateDecl>(decl)) {
      if (!isUsers(generic))
        return;
      visit(generic->getTemplatedDecl());
      if (visited.insert(generic->getCanonicalDecl()).second)
        for (const CXXRecordDecl *instance : generic->specializations())
          visit(instance);
    } else if (const auto *befriended = dyn_cast<FriendDecl>(decl)) {
      if (befriended->getFriendDecl())
        visit(befriended->getFriendDecl());
    } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
                   decl)) {
      for (const Decl *inner : cast<DeclContext>(decl)->decls())
        visit(inner);
    }
  }

  const SourceManager &sources;
  llvm::SmallPtrSet<const Decl *, 16> visited = {};
  SmallVector<const FunctionDecl *> definitions = {};
};

} // namespace

SmallVector<const FunctionDecl *> findDefinitions(const ASTContext &ast) {
  Finder finder{ast.getSourceManager()};
  finder.visit(ast.getTranslationUnitDecl());
  return std::move(finder.definitions);
}

bool isExported(const FunctionDecl *decl) {
  if (decl->isDependentContext())
    return false;
  return hasMark(decl, "cuda::global") ||
         !llvm::is_contained({TSK_ImplicitInstantiation, TSK_ExplicitInstantiationDeclaration},
                             decl->getTemplateSpecializationKind());
}

bool hasMark(const Decl *decl, StringRef mark) {
  return llvm::any_of(
      decl->getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
      [&](const AnnotateAttr *attribute) { return attribute->getAnnotation() == mark; });
}

bool isSharedVariable(const VarDecl *variable) {
  return variable->getType().getAddressSpace() == LangAS::opencl_local ||
         hasMark(variable, "cuda::shared");
}

bool isLaunchVariable(const VarDecl *variable) {
  if (isSharedVariable(variable))
    return true;
  bool isFixed = variable->getType().isConstant(variable->getASTContext()) &&
                 variable->getAnyInitializer() && !hasMark(variable, "cuda::set_by_host");
  return !isFixed && !variable->hasLocalStorage() &&
         (hasMark(variable, "cuda::device") || hasMark(variable, "cuda::constant"));
}

ArrayRef<CXXBaseSpecifier> getBases(const RecordDecl *record) {
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  return derived ? ArrayRef(derived->bases_begin(), derived->bases_end())
                 : ArrayRef<CXXBaseSpecifier>();
}

const ParmVarDecl *findImageParameter(const FunctionDecl *decl) {
  for (const ParmVarDecl *parameter : decl->parameters())
    if (parameter->getType()->isImageType() || parameter->getType()->isSamplerT())
      return parameter;
  return nullptr;
}

bool hasReceiver(const FunctionDecl *decl) {
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  return method && !method->isStatic();
}

bool isCoroutine(const FunctionDecl *decl) {
  return isa_and_present<CoroutineBodyStmt>(decl->getBody());
}

bool containsErrors(const FunctionDecl *decl) {
  bool found = decl->isInvalidDecl();
  auto check = [&](const Stmt *node) {
    if (const auto *expr = dyn_cast<Expr>(node))
      found |= expr->containsErrors();
    else if (const auto *declarations = dyn_cast<DeclStmt>(node))
      found |= llvm::any_of(declarations->decls(), std::mem_fn(&Decl::isInvalidDecl));
  };
  forEachNode(decl->getBody(), check);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl))
    for (const CXXCtorInitializer *init : constructor->inits())
      forEachNode(init->getInit(), check);
  return found;
}

const FunctionDecl *getWritten(const FunctionDecl *decl) {
  const FunctionDecl *pattern = decl->getTemplateInstantiationPattern();
  return pattern ? pattern : decl;
}

SmallVector<std::string> nameParameters(const FunctionDecl *decl) {
  SmallVector<std::string> names;
  auto usesOf = [&](StringRef name) {
    return llvm::count_if(decl->parameters(),
                          [&](const ParmVarDecl *other) { return other->getName() == name; });
  };
  for (auto [index, parameter] : llvm::enumerate(decl->parameters())) {
    std::string name = parameter->getName().str();
    if (name.empty() || usesOf(name) > 1) {
      name = (name.empty() ? "arg" : name) + std::to_string(index);
      while (usesOf(name) != 0 || llvm::is_contained(names, name))
        name += '_';
    }
    names.push_back(name);
  }
  return names;
}

void forEachNode(const Stmt *node, llvm::function_ref<void(const Stmt *)> visit) {
  if (!node)
    return;
  visit(node);
  for (const Stmt *child : node->children())
    forEachNode(child, visit);
}

} // namespace dcc
