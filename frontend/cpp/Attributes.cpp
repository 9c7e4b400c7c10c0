// Parsing turns each attribute into an `annotate` attribute, whose arguments Clang instantiates
// with a template. The values are checked when the kernel is emitted.
#include "frontend/cpp/Attributes.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/Kernels.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "mlir/IR/Builders.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace dcc {
namespace {

constexpr llvm::StringLiteral kPrefix = "dc::";
constexpr unsigned kMany = 15;

struct Rule {
  llvm::StringLiteral spelling;
  unsigned minArguments, maxArguments;
  /// The enum that the arguments belong to. If there is none, they are integers in the range.
  llvm::StringLiteral enumeration = "";
  int64_t least = 1, greatest = INT32_MAX;

  StringRef name() const { return spelling.drop_front(kPrefix.size()); }
  bool isForFusions() const { return name() == "fuse" || name() == "temporary"; }
  bool isForRings() const {
    return name().starts_with("ring_") || name() == "queue_capacity" || name() == "batch_size";
  }
};

constexpr Rule kRules[] = {
    {"dc::kernel", 0, 0},
    {"dc::backends", 1, kMany, "dc::backend"},
    {"dc::block_size", 1, 3, "", 1, kMaxBlockThreads},
    {"dc::barrier_scope", 1, 1, "dc::scope"},
    {"dc::barrier_capacity", 1, 1},
    {"dc::consistency", 1, 1, "dc::order"},
    {"dc::native", 2, 2, "dc::backend"},
    {"dc::ring_kernel", 0, 1},
    {"dc::ring_domain", 1, 1, "dc::domain"},
    {"dc::ring_mode", 1, 1, "dc::mode"},
    {"dc::ring_processing", 1, 1, "dc::processing"},
    {"dc::ring_strategy", 1, 1, "dc::strategy"},
    {"dc::queue_capacity", 1, 1, "", 1, RingAttr::kMaxCapacity},
    {"dc::batch_size", 1, 1, "", 1, RingAttr::kMaxCapacity},
    {"dc::ring_message", 1, 1, "dc::direction"},
    {"dc::fuse", 1, kMany},
    {"dc::temporary", 1, kMany},
    // The rest are hints.
    {"dc::max_registers", 1, 1, "", 1, 255},
    {"dc::max_threads_per_block", 1, 1, "", 1, kMaxBlockThreads},
    {"dc::min_blocks_per_multiprocessor", 1, 1},
    {"dc::shared_memory_bytes", 1, 1, "", 0},
    {"dc::cache_preference", 1, 1, "dc::cache"},
    {"dc::coalesced_access", 0, 0},
    {"dc::memory_access", 1, 1, "dc::access"},
    {"dc::optimize", 1, kMany, "dc::optimization"},
    {"dc::thread_execution_width", 1, 1, "", 1, kMaxBlockThreads},
    {"dc::max_total_threads_per_threadgroup", 1, 1, "", 1, kMaxBlockThreads},
};

const Rule *findRule(StringRef name) {
  const Rule *rule = llvm::find_if(kRules, [&](const Rule &rule) { return rule.name() == name; });
  return rule == std::end(kRules) ? nullptr : rule;
}

const Rule *ruleOf(const AnnotateAttr *attribute) {
  StringRef name = attribute->getAnnotation();
  return name.consume_front(kPrefix) ? findRule(name) : nullptr;
}

std::string describeArity(const Rule &rule) {
  if (rule.maxArguments <= 1)
    return rule.maxArguments == 0 ? "no arguments" : "one argument";
  if (rule.minArguments == rule.maxArguments)
    return std::to_string(rule.maxArguments) + " arguments";
  return std::to_string(rule.minArguments) + " to " + std::to_string(rule.maxArguments) +
         " arguments";
}

/// What is wrong with how `attribute` is written; empty if nothing.
std::string findMisuse(const Rule &rule, const ParsedAttr &attribute, const Decl *decl) {
  const auto *function = dyn_cast<FunctionDecl>(decl);
  if (!attribute.hasScope())
    return "must be written with its 'dc::'";
  if (rule.name() == "ring_message" && !isa<TagDecl>(decl))
    return "applies only to a struct or an enum";
  if (rule.name() != "ring_message" && !function)
    return "applies only to a function";
  if (function && (function->getLexicalDeclContext()->isFunctionOrMethod() ||
                   function->getParentFunctionOrMethod()))
    return "cannot be used inside a function";
  if (rule.isForFusions() && (function->getNumParams() != 0 || isa<CXXMethodDecl>(function) ||
                              !function->getReturnType()->isVoidType()))
    return "applies only to a declaration such as 'void name();'";
  if (attribute.getNumArgs() < rule.minArguments || attribute.getNumArgs() > rule.maxArguments)
    return "takes " + describeArity(rule);
  return "";
}

/// Clang leaves a first argument that is one bare name unresolved. Null after an error.
Expr *argumentOf(Sema &sema, const ParsedAttr &attribute, unsigned index) {
  if (!attribute.isArgIdent(index))
    return attribute.getArgAsExpr(index);
  const IdentifierLoc *word = attribute.getArgAsIdent(index);
  UnqualifiedId name;
  name.setIdentifier(word->getIdentifierInfo(), word->getLoc());
  CXXScopeSpec noQualifier;
  EnterExpressionEvaluationContext constant(sema,
                                            Sema::ExpressionEvaluationContext::ConstantEvaluated);
  return sema
      .ActOnIdExpression(sema.getCurScope(), noQualifier, {}, name, /*HasTrailingLParen=*/false,
                         /*IsAddressOfOperand=*/false)
      .get();
}

struct KernelAttributeInfo final : ParsedAttrInfo {
  KernelAttributeInfo() {
    OptArgs = kMany;
    // Clang drops the arguments unless the name is also known without its namespace.
    for (const Rule &rule : kRules)
      for (const char *spelling : {rule.spelling.data(), rule.name().data()})
        spellings.push_back({ParsedAttr::AS_CXX11, spelling});
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *decl,
                                   const ParsedAttr &attribute) const override {
    ASTContext &ast = decl->getASTContext();
    std::string spelling = attribute.getNormalizedFullName();
    const Rule &rule =
        *findRule(StringRef(spelling).drop_front(attribute.hasScope() ? kPrefix.size() : 0));
    if (std::string misuse = findMisuse(rule, attribute, decl); !misuse.empty()) {
      DiagnosticsEngine &engine = ast.getDiagnostics();
      engine.Report(attribute.getLoc(), engine.getCustomDiagID(DiagnosticsEngine::Error, "'%0' %1"))
          << rule.spelling << misuse;
      return AttributeNotApplied;
    }
    SmallVector<Expr *> arguments;
    for (unsigned index = 0; index < attribute.getNumArgs(); ++index)
      if (!arguments.emplace_back(argumentOf(sema, attribute, index)))
        return AttributeNotApplied;
    decl->addAttr(AnnotateAttr::Create(ast, rule.spelling, arguments.data(), arguments.size(),
                                       attribute.getRange()));
    // Nothing in the file calls a kernel, which is no reason for a warning.
    if (rule.name().ends_with("kernel") || rule.isForFusions())
      decl->addAttr(UnusedAttr::CreateImplicit(ast));
    return AttributeApplied;
  }

  SmallVector<Spelling> spellings;
};

/// An i32, the name of an enumerator, or a ring kernel's id. Null after an error.
mlir::Attribute evaluate(const ModuleEmitter &module, const Rule &rule, const Expr *argument) {
  mlir::Builder builder(&module.context);
  if (rule.name() == "ring_kernel") {
    const auto *id = dyn_cast<clang::StringLiteral>(argument->IgnoreParenImpCasts());
    if (id && id->getCharByteWidth() == 1 && id->getLength() > 0 && !id->containsNonAsciiOrNull())
      return builder.getStringAttr(id->getString());
    module.error(argument->getExprLoc(),
                 "'dc::ring_kernel' takes an id: a string literal in ASCII");
    return {};
  }
  Expr::EvalResult result;
  bool isConstant = argument->EvaluateAsInt(result, module.ast, Expr::SE_NoSideEffects, true);
  std::string takes = ("'" + rule.spelling + "' takes ").str();
  if (!rule.enumeration.empty()) {
    const EnumDecl *type = argument->getType()->getAsEnumDecl();
    if (isConstant && type && type->getQualifiedNameAsString() == rule.enumeration)
      for (const EnumConstantDecl *enumerator : type->enumerators())
        if (llvm::APSInt::isSameValue(enumerator->getInitVal(), result.Val.getInt()))
          return builder.getStringAttr(enumerator->getName());
    module.error(argument->getExprLoc(), takes + "a constant " + rule.enumeration);
  } else if (!isConstant || argument->getType()->isScopedEnumeralType()) {
    module.error(argument->getExprLoc(), takes + "a constant integer");
  } else if (const llvm::APSInt &value = result.Val.getInt();
             value < rule.least || value > rule.greatest) {
    module.error(argument->getExprLoc(), takes + "a value from " + Twine(rule.least) + " to " +
                                             Twine(rule.greatest) + ", but this is " +
                                             toString(value, 10));
  } else {
    return builder.getI32IntegerAttr(static_cast<int32_t>(value.getExtValue()));
  }
  return {};
}

/// The attribute's value: a unit, one argument, or an array of them. Null after an error.
mlir::Attribute evaluate(const ModuleEmitter &module, const Rule &rule,
                         const AnnotateAttr *attribute) {
  SmallVector<mlir::Attribute> values;
  for (const Expr *argument : attribute->args())
    if (!values.emplace_back(evaluate(module, rule, argument)))
      return {};
  if (values.size() < rule.minArguments || values.size() > rule.maxArguments) {
    module.error(attribute->getLocation(), "'" + rule.spelling + "' takes " + describeArity(rule));
    return {};
  }
  if (rule.maxArguments > 1)
    return mlir::ArrayAttr::get(&module.context, values);
  return values.empty() ? mlir::UnitAttr::get(&module.context) : values.front();
}

/// The attributes on all of a function's declarations. A specialisation's own replace its
/// template's.
SmallVector<const AnnotateAttr *> attributesOf(const FunctionDecl *decl) {
  bool isSpecialization = decl->getTemplateSpecializationKind() != TSK_Undeclared;
  SmallVector<const AnnotateAttr *> attributes;
  for (decl = decl->getMostRecentDecl(); decl;
       decl = isSpecialization ? nullptr : decl->getPreviousDecl())
    for (const auto *attribute : decl->specific_attrs<AnnotateAttr>())
      if (isSpecialization || !attribute->isInherited())
        attributes.push_back(attribute);
  return attributes;
}

void setBlockSize(const ModuleEmitter &module, SourceLocation location, mlir::ArrayAttr sizes,
                  KernelOp kernel) {
  std::array<int32_t, 3> block{1, 1, 1};
  for (auto [axis, size] : llvm::enumerate(sizes.getAsValueRange<mlir::IntegerAttr>()))
    block[axis] = static_cast<int32_t>(size.getSExtValue());
  if (int32_t threads = block[0] * block[1] * block[2]; threads > kMaxBlockThreads)
    module.error(location, "a block has at most " + Twine(kMaxBlockThreads) +
                               " threads, but this one has " + Twine(threads));
  kernel.setBlockSize(block);
}

void setRequiredSize(const ModuleEmitter &module, const ReqdWorkGroupSizeAttr *required,
                     KernelOp kernel) {
  SmallVector<int32_t> sizes;
  for (const Expr *size : {required->getXDim(), required->getYDim(), required->getZDim()})
    sizes.push_back(static_cast<int32_t>(
        size->EvaluateKnownConstInt(module.ast).getLimitedValue(kMaxBlockThreads + 1)));
  setBlockSize(module, required->getLocation(),
               mlir::Builder(&module.context).getI32ArrayAttr(sizes), kernel);
}

void readNativeCode(const ModuleEmitter &module, const Rule &rule, const AnnotateAttr *attribute,
                    mlir::NamedAttrList &settings) {
  const auto *text =
      attribute->args_size() == 2
          ? dyn_cast<clang::StringLiteral>(attribute->args_begin()[1]->IgnoreParenImpCasts())
          : nullptr;
  if (!text || text->getCharByteWidth() != 1)
    return module.error(attribute->getLocation(),
                        "'dc::native' takes a backend and a string literal");
  if (mlir::Attribute backend = evaluate(module, rule, *attribute->args_begin()))
    addNativeCode(settings, cast<mlir::StringAttr>(backend), text->getString(),
                  module.locate(text->getBeginLoc()));
}

} // namespace

void registerAttributes() {
  static const ParsedAttrInfoRegistry::Add<KernelAttributeInfo> registration("dc",
                                                                             "kernel attributes");
}

bool isKnownAttribute(StringRef name) { return findRule(name) != nullptr; }

bool isKernel(const FunctionDecl *decl) {
  return hasMark(decl, "dc::kernel") || hasMark(decl, "cuda::global") || isRingKernel(decl) ||
         (decl->getASTContext().getLangOpts().OpenCL &&
          decl->getMostRecentDecl()->hasAttr<DeviceKernelAttr>());
}

bool isFusion(const FunctionDecl *decl) {
  return hasMark(decl, "dc::fuse") || hasMark(decl, "dc::temporary");
}

bool isRingKernel(const FunctionDecl *decl) { return hasMark(decl, "dc::ring_kernel"); }

StringRef getMessageDirection(const ModuleEmitter &module, QualType type) {
  if (const TagDecl *decl = type->getAsTagDecl())
    for (const auto *attribute : decl->getMostRecentDecl()->specific_attrs<AnnotateAttr>())
      if (const Rule *rule = ruleOf(attribute))
        if (mlir::Attribute direction = evaluate(module, *rule, attribute))
          return cast<mlir::StringAttr>(direction).getValue();
  return "bidirectional";
}

bool checkIsKernel(const ModuleEmitter &module, const FunctionDecl *decl) {
  // `recordFusions` reports these.
  if (isFusion(decl))
    return false;
  if (isKernel(decl))
    return true;
  const AnnotateAttr *other = nullptr;
  for (const auto *attribute : decl->getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    other = ruleOf(attribute) ? attribute : other;
  if (other)
    module.error(other->getLocation(),
                 "'" + other->getAnnotation() + "' applies only beside 'dc::" +
                     (ruleOf(other)->isForRings() ? "ring_" : "") + "kernel'");
  return false;
}

void applyAttributes(const ModuleEmitter &module, const FunctionDecl *decl, KernelOp kernel) {
  mlir::NamedAttrList settings;
  for (const AnnotateAttr *attribute : attributesOf(decl)) {
    const Rule *rule = ruleOf(attribute);
    if (rule && rule->name() == "native") {
      readNativeCode(module, *rule, attribute, settings);
      continue;
    }
    mlir::Attribute value = rule ? evaluate(module, *rule, attribute) : nullptr;
    if (!value)
      continue;
    StringRef name = rule->name();
    if (mlir::Attribute earlier = settings.set(name, value); earlier && earlier != value)
      module.error(attribute->getLocation(),
                   "'" + rule->spelling + "' is given twice, with different values");
    else if (rule->isForRings() && !isRingKernel(decl))
      module.error(attribute->getLocation(),
                   "'" + rule->spelling + "' applies only beside 'dc::ring_kernel'");
    else if (name == "block_size")
      setBlockSize(module, attribute->getLocation(), cast<mlir::ArrayAttr>(value), kernel);
  }
  settings.erase("kernel");
  settings.erase("block_size");
  if (module.isOpenCl) {
    settings.set("block_divides_launch", mlir::Builder(&module.context).getI32IntegerAttr(1));
    if (const auto *required = decl->getMostRecentDecl()->getAttr<ReqdWorkGroupSizeAttr>())
      setRequiredSize(module, required, kernel);
  }
  applySettings(kernel, std::move(settings), isRingKernel(decl));
}

} // namespace dcc
