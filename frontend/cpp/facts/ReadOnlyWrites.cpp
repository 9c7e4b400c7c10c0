// Tells whether one of Clang's errors is about a write through a read-only span.
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/facts/Facts.h"
#include "frontend/cpp/facts/HeldErrors.h"
#include "frontend/cpp/facts/Origins.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dcc {
namespace {

/// What a span, a pointer or a reference gives access to; null for another type.
QualType getViewedType(QualType type) {
  QualType element = getWrittenSpanElement(type);
  return element.isNull() ? type->getPointeeType() : element;
}

/// The pointer parameter that `place` is an element of, or a part of one; else null.
const ParmVarDecl *findPointerParameter(const Expr *place) {
  for (bool isElement = false; place;) {
    place = place->IgnoreParenImpCasts();
    if (const auto *name = dyn_cast<DeclRefExpr>(place))
      return isElement ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr;
    const auto *member = dyn_cast<MemberExpr>(place);
    const auto *unary = dyn_cast<UnaryOperator>(place);
    if (place->getType()->isPointerType() && !isa<BinaryOperator>(place))
      return nullptr;
    isElement |= isa<ArraySubscriptExpr>(place) || (member && member->isArrow()) ||
                 (unary && unary->getOpcode() == UO_Deref);
    if (!isa<MemberExpr, ArraySubscriptExpr, ExtVectorElementExpr, UnaryOperator, BinaryOperator>(
            place))
      return nullptr;
    place = cast<Expr>(*place->child_begin());
  }
  return nullptr;
}

class WriteFinder {
public:
  WriteFinder(FactBuilder &facts, const HeldError &error) : facts(facts), error(error) {}

  bool run() {
    SmallVector<const Stmt *> around;
    forEachNode(getWritten(error.function)->getBody(), [&](const Stmt *node) {
      SourceRange range = node->getSourceRange();
      if (range.isValid() &&
          facts.sources.isPointWithin(error.location, range.getBegin(), range.getEnd()))
        around.push_back(node);
    });
    if (error.kind == HeldError::Assignment)
      return !around.empty() && checkAssignment(around.back());
    for (const Stmt *node : llvm::reverse(around)) {
      if (const auto *declarations = dyn_cast<DeclStmt>(node))
        return error.kind == HeldError::Binding && checkBinding(declarations);
      if (SmallVector<const Expr *> operands = getCallOperands(node);
          isa<RecoveryExpr>(node) || (!operands.empty() && cast<Expr>(node)->isTypeDependent()))
        return !operands.empty() && checkCall(operands);
    }
    return false;
  }

private:
  template <class Start>
  bool record(const Start *start, SourceLocation location, bool isIndirect, bool mustBeElement) {
    OriginFinder origin(facts, error.function);
    origin.follow(start);
    if (origin.getSpan().empty() || (mustBeElement && !origin.isElement()))
      return false;
    source::ReadOnlyWriteOp::create(facts, facts.locate(location), origin.getSpan(), isIndirect,
                                    origin.getMarks());
    return true;
  }

  /// A node that failed has its operands but no operator. That is the token at the error.
  bool checkAssignment(const Stmt *node) {
    SmallString<8> buffer;
    StringRef token = Lexer::getSpelling(facts.sources.getSpellingLoc(error.location), buffer,
                                         facts.sources, facts.ast.getLangOpts());
    bool assigns = token == "++" || token == "--" ||
                   (token.ends_with("=") && !llvm::is_contained({"==", "!=", "<=", ">="}, token));
    const Expr *target = getAssigned(node);
    if (const auto *failed = dyn_cast<RecoveryExpr>(node);
        failed && !failed->subExpressions().empty())
      target = failed->subExpressions().front();
    if (!assigns || !target)
      return false;
    return facts.module.takesPointers() ? recordPointer(findPointerParameter(target))
                                        : record(target, error.location, false, true);
  }

  bool recordPointer(const ParmVarDecl *parameter) {
    if (!parameter || !isKernel(error.function) || !parameter->getType()->isPointerType() ||
        !parameter->getType()->getPointeeType().isConstant(facts.ast))
      return false;
    source::ReadOnlyWriteOp::create(facts, facts.locate(error.location), parameter->getName(),
                                    /*indirect=*/false, findPointerMarks(facts, parameter));
    return true;
  }

  /// Whether a reference, a pointer or a span would bind, but for the const.
  bool dropsConst(const VarDecl *variable) const {
    QualType viewed = getViewedType(variable->getType());
    if (viewed.isNull() || viewed.isConstQualified())
      return false;
    if (variable->getType()->isReferenceType())
      return true;
    const auto *init = dyn_cast_if_present<RecoveryExpr>(variable->getInit());
    if (!init || init->subExpressions().size() != 1)
      return false;
    QualType given = getViewedType(init->subExpressions().front()->getType());
    return !given.isNull() && facts.ast.hasSameUnqualifiedType(given, viewed);
  }

  bool checkBinding(const DeclStmt *declarations) {
    return llvm::any_of(declarations->decls(), [&](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      return variable && variable->getLocation() == error.location && dropsConst(variable) &&
             record(variable, error.location, true, variable->getType()->isReferenceType());
    });
  }

  bool checkCall(ArrayRef<const Expr *> operands) {
    if (error.kind == HeldError::MethodCall)
      return record(operands.front(), error.location, true, true);
    for (const FunctionDecl *callee : getCandidates(operands.front()))
      for (auto [argument, parameter] : llvm::zip(operands.drop_front(), callee->parameters()))
        if (operands.size() - 1 <= callee->getNumParams() &&
            operands.size() - 1 >= callee->getMinRequiredArguments() &&
            checkArgument(argument, parameter->getType(), callee))
          return true;
    return false;
  }

  bool checkArgument(const Expr *argument, QualType type, const FunctionDecl *callee) {
    bool isReference = getWrittenSpanElement(type).isNull() && type->isLValueReferenceType();
    QualType viewed = getViewedType(type);
    if (viewed.isNull() || viewed.isConstQualified() || type->isRValueReferenceType())
      return false;
    bool isAtomic = getKernelHeaderName(callee).starts_with("atomic_");
    // A library constrains its types, but one of the user's would have taken on the const.
    if (viewed->isDependentType() && !facts.module.isInSystemHeader(callee->getLocation()))
      return false;
    return record(argument, argument->getExprLoc(), !isAtomic, isReference);
  }

  FactBuilder &facts;
  const HeldError &error;
};

} // namespace

mlir::ArrayAttr findPointerMarks(FactBuilder &facts, const ParmVarDecl *parameter) {
  QualType pointee = parameter->getType()->getPointeeType();
  const auto *function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  if (pointee.isNull() || !pointee.isLocalConstQualified() || !function ||
      pointee.getAddressSpace() == LangAS::opencl_constant ||
      function->getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return {};
  SmallVector<source::RangeAttr> marks;
  for (const FunctionDecl *decl : function->redecls()) {
    const ParmVarDecl *written = decl->getParamDecl(parameter->getFunctionScopeIndex());
    Token token = facts.tokenAfter(facts.tokenBefore(written->getBeginLoc()).getLocation());
    while (token.is(tok::raw_identifier) && !isWord(token, "const"))
      token = facts.tokenAfter(token.getLocation());
    if (!isWord(token, "const"))
      return {};
    marks.push_back(
        facts.between(token.getLocation(), facts.tokenAfter(token.getLocation()).getLocation()));
  }
  return facts.getRanges(marks);
}

bool recordReadOnlyWrite(FactBuilder &facts, const HeldError &error) {
  return !facts.module.isInSystemHeader(error.location) && WriteFinder(facts, error).run();
}

} // namespace dcc
