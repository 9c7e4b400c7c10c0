// The facts of kernels, and of the functions that may be meant as kernels.
#include "dialects/dotcompute/Ops.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/Rings.h"
#include "frontend/cpp/facts/Facts.h"
#include "frontend/cpp/facts/Origins.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RawCommentList.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dcc {

static bool isSpan(const FactBuilder &facts, const ParmVarDecl *parameter) {
  QualType type = parameter->getType();
  if (!facts.module.takesPointers())
    return !getSpanElement(type).isNull();
  return type->isPointerType() &&
         type->getPointeeType().getAddressSpace() != LangAS::opencl_private;
}

/// Clang attaches no comment across a directive, though a pragma may well stand there.
static const RawComment *findComment(const FactBuilder &facts, const FunctionDecl *decl) {
  if (const RawComment *comment = facts.ast.getRawCommentForAnyRedecl(decl))
    return comment;
  auto [file, offset] = facts.sources.getDecomposedExpansionLoc(decl->getLocation());
  const auto *comments = facts.ast.Comments.getCommentsInFile(file);
  if (!comments || comments->lower_bound(offset) == comments->begin())
    return nullptr;
  RawComment *comment = std::prev(comments->lower_bound(offset))->second;
  StringRef between = facts.sources.getBufferData(file).slice(
      facts.ast.Comments.getCommentEndOffset(comment), offset);
  bool isAdjacent = llvm::all_of(llvm::split(between, '\n'), [](StringRef line) {
    return line.ltrim().starts_with("#pragma") || line.find_first_of(";{}#") == StringRef::npos;
  });
  return isAdjacent && comment->isDocumentation() && !comment->isTrailingComment() ? comment
                                                                                   : nullptr;
}

static bool isDocumented(const FactBuilder &facts, const FunctionDecl *function) {
  const FunctionTemplateDecl *primary = function->getPrimaryTemplate();
  const FunctionDecl *specialized = primary ? primary->getTemplatedDecl() : nullptr;
  for (const FunctionDecl *decl : {getWritten(function), specialized})
    if (const RawComment *comment = decl ? findComment(facts, decl) : nullptr)
      // Clang takes a row of slashes or stars for documentation.
      if (comment->getRawText(facts.sources).find_first_not_of("/*!-= \t\r\n") != StringRef::npos)
        return true;
  return false;
}

static bool isPublic(const Decl *decl) {
  const auto *owner = dyn_cast<CXXRecordDecl>(decl->getDeclContext());
  return !owner ||
         (decl->getAccess() != AS_private && decl->getAccess() != AS_protected && isPublic(owner));
}

static bool usesReceiver(const FunctionDecl *function) {
  bool found = false;
  for (const FunctionDecl *decl : {function, getWritten(function)})
    forEachNode(decl->getBody(), [&](const Stmt *node) {
      const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(node);
      const auto *overloads = dyn_cast<UnresolvedMemberExpr>(node);
      found |= isa<CXXThisExpr>(node) || (member && member->isImplicitAccess()) ||
               (overloads && overloads->isImplicitAccess());
    });
  return found;
}

static void recordDefect(FactBuilder &facts, const TypeDefect &defect, source::ParameterOp op) {
  op.setDefect(defect.defect);
  op.setCulprit(defect.culprit.getAsString(facts.ast.getPrintingPolicy()));
  if (defect.members.empty())
    return;
  op.setMember(llvm::join(llvm::map_range(defect.members, std::mem_fn(&FieldDecl::getName)), "."));
  op.setMemberLocationAttr(facts.locate(defect.members.back()->getLocation()));
}

static void recordParameters(FactBuilder &facts, const FunctionDecl *function) {
  for (auto [parameter, name] : llvm::zip(function->parameters(), nameParameters(function))) {
    auto op = facts.add<source::ParameterOp>(facts.locate(parameter->getLocation()));
    op.setParameterName(name);
    op.setUnnamed(name != parameter->getName());
    op.setSpan(isSpan(facts, parameter));
    TypeDefect defect{};
    if (QualType message = getMessageType(parameter); !message.isNull()) {
      if (!convertMessageType(facts.module, message, &defect))
        recordDefect(facts, defect, op);
    } else if (!convertParameterType(facts.module, parameter->getType(), &defect)) {
      recordDefect(facts, defect, op);
      if (!facts.module.takesPointers())
        recordContainer(facts, parameter, op);
    } else if (facts.module.takesPointers()) {
      op.setMarksAttr(findPointerMarks(facts, parameter));
    } else if (op.getSpan() && getSpanElement(parameter->getType()).isConstQualified() &&
               !function->isReferenced()) {
      OriginFinder origin(facts, function);
      origin.follow(parameter);
      op.setMarksAttr(origin.getMarks());
    }
  }
}

/// Null if `statement` is not all the user's own text.
static source::ReturnOp recordReturn(FactBuilder &facts, const ReturnStmt *statement) {
  const Expr *value = statement->getRetValue();
  FactBuilder::Range range = facts.rangeOfStatement(statement);
  FactBuilder::Range text = value ? facts.rangeOf(value) : FactBuilder::Range();
  if (!range || !text || statement->getReturnLoc().isMacroID())
    return {};
  auto op = source::ReturnOp::create(facts, facts.locate(statement->getReturnLoc()), range, text);
  op.setPure(facts.effects.isPure(value));
  const auto *binary = dyn_cast<BinaryOperator>(value->IgnoreImplicit());
  op.setLoose(binary && binary->isCommaOp());
  return op;
}

/// Returns false if one of them cannot be edited.
static bool recordReturns(FactBuilder &facts, const Stmt *parent, const Stmt *body) {
  for (const Stmt *child : parent->children()) {
    if (const auto *statement = dyn_cast_if_present<ReturnStmt>(child)) {
      source::ReturnOp op = recordReturn(facts, statement);
      if (!op)
        return false;
      const auto *block = dyn_cast<CompoundStmt>(parent);
      op.setInBlock(block != nullptr);
      op.setLast(block == body && block->body_back() == statement);
    } else if (child && !isa<LambdaExpr>(child) && !recordReturns(facts, child, body)) {
      return false;
    }
  }
  return true;
}

/// The type as it is written, if that names it.
static mlir::StringAttr spellResult(FactBuilder &facts, const FunctionDecl *function) {
  QualType type = function->getReturnType().getUnqualifiedType();
  const auto *alias = dyn_cast<TypedefType>(type);
  if (alias && alias->getDecl()->getDeclContext()->isFileContext())
    return facts.getStringAttr(type.getAsString(facts.ast.getPrintingPolicy()));
  return facts.spell(type);
}

static void recordResult(FactBuilder &facts, const FunctionDecl *function, source::FunctionOp op) {
  QualType type = function->getReturnType();
  op.setResultType(type.getAsString(facts.ast.getPrintingPolicy()));
  if (op.getCoroutine() || !function->getBody() || containsErrors(function) ||
      facts.module.takesPointers())
    return;
  op.setReadsRows((facts.effects.of(function->getBody()) & ReadsRows) != 0);
  const auto *record = type->getAsCanonical<RecordType>();
  bool isStorable = getSpanElement(type).isNull() && convertParameterType(facts.module, type) &&
                    !(record && record->hasConstFields());
  if (isStorable && recordReturns(facts, function->getBody(), function->getBody()))
    op.setResultElementAttr(spellResult(facts, function));
}

/// Compiling the function is the one sure way to learn whether it is host code.
static void recordTrial(FactBuilder &facts, const FunctionDecl *function, source::FunctionOp op) {
  ModuleEmitter trial(facts.module.ast, facts.module.context);
  mlir::OwningOpRef<mlir::ModuleOp> module = trial.tryAsKernel(function);
  op.setHostOnly(!module || llvm::any_of(trial.getEmitted(), isKernel));
  if (module)
    module->walk([&](mlir::Operation *inner) {
      if (isa<ThreadIdOp, ThreadIdxOp, BlockIdOp>(inner))
        op.setReadsIndices(true);
    });
}

static void recordFunction(FactBuilder &facts, const FunctionDecl *function, bool suspends) {
  SourceLocation location = getWritten(function)->getLocation();
  auto op = facts.add<source::FunctionOp>(facts.locate(location));
  mlir::OpBuilder::InsertionGuard guard(facts);
  facts.setInsertionPointToEnd(op.getBody());
  op.setFunctionName(facts.module.nameOf(function));
  op.setKernel(isKernel(function));
  op.setReceiver(hasReceiver(function));
  op.setUsesReceiver(op.getReceiver() && usesReceiver(function));
  op.setCoroutine(suspends);
  op.setDocumented(isDocumented(facts, function));
  op.setExported(function->isExternallyVisible() && isPublic(function) &&
                 !facts.module.isInSystemHeader(location));
  op.setReferenced(facts.isReferenced(function));
  op.setLibrary(function->isInlineSpecified() || function->isConstexpr() ||
                !facts.sources.isInMainFile(location));
  op.setGeneric(function->getTemplateSpecializationKind() != TSK_Undeclared);
  recordParameters(facts, function);
  recordDeclarations(facts, getWritten(function));
  if (!function->getReturnType()->isVoidType() && !handlesOneMessage(function))
    recordResult(facts, function, op);
  if (!op.getKernel() && !op.getReferenced() && !op.getLibrary())
    recordTrial(facts, function, op);
}

/// Keeps the facts few: no rule is about any other unmarked function.
static bool couldBeKernel(const FactBuilder &facts, const FunctionDecl *function) {
  auto isBuffer = [&](const ParmVarDecl *parameter) { return isSpan(facts, parameter); };
  // Host code with errors in it may have types with no layout.
  if (facts.module.isCuda &&
      (hasMark(function, "cuda::device") || !facts.module.hiddenErrors.empty()))
    return false;
  return function->getIdentifier() && function->doesThisDeclarationHaveABody() &&
         function->getReturnType()->isVoidType() && !function->isReferenced() &&
         !hasReceiver(function) && !function->isVariadic() &&
         function->getTemplateSpecializationKind() == TSK_Undeclared &&
         llvm::any_of(function->parameters(), isBuffer);
}

void recordSignatures(FactBuilder &facts, ArrayRef<const FunctionDecl *> coroutines) {
  for (const FunctionDecl *function : facts.definitions)
    if (isExported(function) && !findImageParameter(function) &&
        (isKernel(function) || couldBeKernel(facts, function)))
      recordFunction(facts, function,
                     isCoroutine(function) || llvm::is_contained(coroutines, function));
}

} // namespace dcc
