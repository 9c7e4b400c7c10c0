// Finds the kernels in a translation unit, and turns their parameters into C++ objects.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/ReadOnly.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// A template's instance is a kernel only if the user asks for it by name.
static bool isExported(const FunctionDecl *decl) {
  return !decl->isDependentContext() &&
         !llvm::is_contained({TSK_ImplicitInstantiation, TSK_ExplicitInstantiationDeclaration},
                             decl->getTemplateSpecializationKind());
}

void ModuleEmitter::findKernels(const Decl *decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
    function = function->getDefinition();
    if (!function || !function->getMostRecentDecl()->hasAttrs() || !visited.insert(function).second)
      return;
    if (function->isDependentContext() && checkIsKernel(*this, function))
      kernelTemplates.push_back(function);
    else if (isExported(function) && checkIsKernel(*this, function) && checkKernel(function))
      declareKernel(function);
  } else if (const auto *generic = dyn_cast<FunctionTemplateDecl>(decl)) {
    findKernels(generic->getTemplatedDecl());
    for (const FunctionDecl *instance : generic->specializations())
      findKernels(instance);
  } else if (const auto *generic = dyn_cast<ClassTemplateDecl>(decl)) {
    if (!isInSystemHeader(generic->getLocation()) &&
        visited.insert(generic->getCanonicalDecl()).second)
      for (const CXXRecordDecl *instance : generic->specializations())
        findKernels(instance);
  } else if (const auto *befriended = dyn_cast<FriendDecl>(decl)) {
    if (befriended->getFriendDecl())
      findKernels(befriended->getFriendDecl());
  } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
                 decl)) {
    for (const Decl *inner : cast<DeclContext>(decl)->decls())
      findKernels(inner);
  }
}

void ModuleEmitter::explainTemplates() const {
  DiagnosticsEngine &engine = ast.getDiagnostics();
  unsigned id = engine.getCustomDiagID(
      DiagnosticsEngine::Warning,
      "'%0' is a template, so only an explicit instantiation makes a kernel of it");
  if (!engine.getIgnoreAllWarnings())
    for (const FunctionDecl *generic : kernelTemplates)
      engine.Report(generic->getLocation(), id) << nameOf(generic);
}

bool ModuleEmitter::checkKernel(const FunctionDecl *decl) const {
  std::string name = "'" + nameOf(decl) + "'";
  const auto *method = dyn_cast<CXXMethodDecl>(decl);
  if (method && !method->isStatic())
    error(decl->getLocation(), "a kernel that is a member must be static, but " + name + " is not");
  else if (!decl->getReturnType()->isVoidType())
    error(decl->getLocation(),
          "a kernel returns void, but " + name + " returns " + quote(decl->getReturnType()));
  else if (decl->isVariadic())
    error(decl->getLocation(), "a kernel cannot take C variable arguments, but " + name + " does");
  else
    return true;
  return false;
}

/// Unnamed parameters, and those of a pack, get names that the host can tell apart.
static SmallVector<std::string> nameParameters(const FunctionDecl *decl) {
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

  mlir::OpBuilder builder(&context);
  SmallVector<mlir::Type> types;
  SmallVector<mlir::DictionaryAttr> attributes;
  for (auto [parameter, parameterName] : llvm::zip(decl->parameters(), nameParameters(decl))) {
    mlir::Type type = convertParameterType(*this, parameter, parameterName);
    mlir::NamedAttrList list;
    list.set(KernelOp::kNameAttr, builder.getStringAttr(parameterName));
    if (type && type.isUnsignedInteger()) {
      type = builder.getIntegerType(type.getIntOrFloatBitWidth());
      list.set(KernelOp::kUnsignedAttr, builder.getUnitAttr());
    }
    types.push_back(type);
    attributes.push_back(list.getDictionary(&context));
  }
  if (llvm::is_contained(types, nullptr))
    return;

  auto kernel = KernelOp::create(builder, locate(decl->getLocation()), name, types);
  kernel.setAllArgAttrs(attributes);
  for (auto [argument, parameter] : llvm::zip(kernel.getArguments(), decl->parameters()))
    argument.setLoc(locate(parameter->getLocation()));
  applyAttributes(*this, decl, kernel);
  symbols.insert(kernel);
  functions.push_back({decl, kernel, nullptr, {}, {}});
}

void ModuleEmitter::defineKernel(Function &kernel) {
  FunctionEmitter emitter(*this, kernel);
  CodeBuilder &builder = emitter.getBuilder();
  SmallVector<Value> arguments;
  for (auto [argument, parameter] :
       llvm::zip(kernel.getEntry().getArguments(), kernel.decl->parameters())) {
    if (isa<SpanType>(argument.getType())) {
      Place span = emitter.allocate(parameter->getType(), parameter->getName());
      Value data = DataOp::create(builder, builder.getPointerType(), argument);
      emitter.storeSpan(span, data, SizeOp::create(builder, builder.getI32Type(), argument));
      arguments.push_back(span.address);
    } else if (isAggregate(parameter->getType())) {
      arguments.push_back(AddressOp::create(builder, builder.getPointerType(), argument));
      aggregateParameters.push_back({&kernel, parameter, arguments.back()});
    } else {
      arguments.push_back(argument);
    }
  }
  emitter.emitBody(arguments);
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
