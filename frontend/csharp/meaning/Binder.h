// Gives the syntax of one function, or of one constant, its meaning under C#'s rules.
#pragma once

#include "frontend/csharp/meaning/Program.h"

namespace dcc::csharp {

/// In a block.
inline constexpr int64_t kMostThreads = 1024;

/// What is wrong becomes an `Error` expression. Each statement gets one message at most.
class Binder {
public:
  Binder(Program &program, Function &function);
  /// For constants alone.
  Binder(Program &program, Context context) : program(program), context(std::move(context)) {}

  void bindBody();
  /// A `Literal` or an `Error`. With no `type`, it has its own.
  const Expr *bindConstant(const Node *node, const Type *type = nullptr);
  const Expr *useConstant(const Member *member, const Type *owner, const Node *node);

private:
  using Operands = std::vector<const Expr *>;

  struct Argument {
    const Expr *value;
    Parameter::Passing passing = Parameter::Value;
    StringRef name = {};
  };
  using Arguments = std::vector<Argument>;

  /// A function that takes the arguments, with the parameter of each.
  struct Candidate {
    Function *function = nullptr;
    std::vector<unsigned> positions = {};
    bool isGeneric = false;
  };

  // Expressions.cpp

  const Type *type(Type::Kind kind) const { return program.get(kind); }
  Expr *make(Expr::Kind kind, const Type *type, const Node *node, Operands operands = {});
  const Expr *literal(const Type *type, const Node *node, Constant value);
  const Expr *integer(const Node *node, int64_t value);
  const Expr *fail(const Node *node, const Twine &message);
  const Expr *refuse(const Node *node);
  /// Reports a type that no kernel can hold, and then returns the `Error` type.
  const Type *usable(const Type *type, const Node *node);
  const Type *bindType(const Node *node);
  /// Any expression, or a part of one.
  const Expr *bind(const Node *node);
  const Expr *bindNode(const Node *node);
  /// A value with a type, or `Untyped`.
  const Expr *read(const Expr *expr);
  const Expr *bindValue(const Node *node);
  const Expr *bindAs(const Node *node, const Type *type) { return convert(bind(node), type); }
  const Expr *bindLiteral(const Node *node);
  const Expr *bindConditional(const Node *node);
  const Expr *conditional(const Node *node, const Expr *test, const Expr *yes, const Expr *no);
  /// The type that all convert to, among their own; else null.
  const Type *findCommonType(const Operands &values);
  const Expr *sequence(const Node *node, Operands steps);
  /// Starts `variable` off with `value`.
  const Expr *startVariable(const Variable *variable, const Expr *value, const Node *node);
  /// Adds to `steps` what computes `expr` once, and returns a name for its value or its place.
  const Expr *keep(const Expr *expr, Operands &steps, bool asPlace = false);
  const Expr *name(const Variable *variable, const Node *node);

  // Members.cpp

  const Expr *bindName(const Node *node);
  const Expr *bindMemberAccess(const Node *node);
  const Expr *entity(const Program::Entity &found, const Node *node);
  const Expr *member(const Expr *receiver, StringRef name, const Node *node, const Node *at);
  const Expr *use(const Program::Found &found, const Expr *receiver, const Node *node,
                  const Node *at);
  const Expr *useStatic(const Member *member, const Type *owner, const Node *node);
  const Expr *computeConstant(const Member *member);
  const Expr *field(const Expr *receiver, const Field &field, const Node *node);
  const Expr *self(const Node *node);
  const Expr *length(const Expr *span, const Node *node);
  const Expr *bindElement(const Node *node);
  const Expr *bindIndex(const Node *node, const Expr *span);
  const Expr *bindSlice(const Node *node, const Expr *span, const Node *range);
  const Expr *buffer(const Expr *place, const Field &field, const Node *node);

  // Conversions.cpp

  bool hasStandardConversion(const Expr *expr, const Type *to);
  Function *findConversion(const Expr *expr, const Type *to, bool isExplicit);
  bool converts(const Expr *expr, const Type *to);
  bool converts(const Type *from, const Type *to);
  const Expr *convert(const Expr *expr, const Type *to);
  const Expr *cast(const Expr *expr, const Type *to, const Node *node);
  /// Between numbers, enums, spans or tuples, which the caller has allowed.
  const Expr *coerce(const Expr *expr, const Type *to);
  const Expr *zeroOf(const Type *to, const Node *node);
  const Expr *giveType(const Expr *untyped, const Type *to);

  // Operators.cpp

  const Expr *bindUnary(const Node *node);
  const Expr *bindBinary(const Node *node);
  const Expr *binary(StringRef token, const Expr *lhs, const Expr *rhs, const Node *node);
  const Expr *enumBinary(Operator op, const Expr *lhs, const Expr *rhs, const Node *node);
  const Expr *operate(Operator op, const Expr *lhs, const Expr *rhs, const Node *node);
  const Expr *operate(Operator op, const Expr *operand, const Node *node);
  const Expr *logical(bool isAnd, const Expr *lhs, const Expr *rhs, const Node *node);
  const Expr *compareTuples(StringRef token, const Expr *lhs, const Expr *rhs, const Node *node);
  const Type *promote(const Operands &operands, Type::Kind last);
  const Expr *userOperator(StringRef token, const Operands &operands, const Node *node);

  // Assignments.cpp

  const Expr *bindAssignment(const Node *node);
  const Expr *bindStep(const Node *node, const Node *operand, StringRef token, bool isPrefix);
  /// A target that can be named twice.
  const Expr *settle(const Expr *target, Operands &steps);
  const Expr *assign(const Expr *target, const Expr *value, const Node *node);
  bool isWritable(const Expr *place);
  void requireWritable(const Expr *place, bool isIndirect);
  const Expr *bindTarget(const Node *node, const Node *declaredType, Operands &steps);
  void assignParts(const Expr *target, const Expr *value, Operands &steps);
  bool isTransient(const Expr *expr);

  // Calls.cpp

  Arguments bindArguments(const Node *list);
  const Expr *bindInvocation(const Node *node);
  const Expr *invoke(const Expr *methods, const Arguments &arguments, const Node *node);
  Candidate choose(const Expr *methods, const Arguments &arguments);
  Candidate consider(const Member *member, const Expr *methods, const Arguments &arguments);
  std::optional<std::vector<const Type *>> infer(const Candidate &open, const Arguments &arguments);
  bool isBetter(const Candidate &one, const Candidate &other, const Arguments &arguments);
  const Expr *explainMismatch(const Expr *methods, const Arguments &arguments);
  const Expr *pass(const Argument &argument, const Parameter &parameter);
  Expr *apply(const Candidate &chosen, const Expr *receiver, const Arguments &arguments,
              const Node *node, const Node *at);
  /// Completes what `apply` began.
  const Expr *finishCall(Expr *call);
  const Expr *call(Function *callee, const Operands &arguments, const Node *node);
  const Expr *methodsOf(const Program::Found &found, const Node *node, const Node *at);

  // Builtins.cpp

  const Expr *builtin(Expr *call);
  const Expr *sharedMemory(Expr *call);
  const Expr *trap(const Node *node, const Type *type, StringRef message);
  void declareSharedArrays();

  // Objects.cpp

  const Expr *bindCreation(const Node *node, const Type *created);
  const Expr *bindWith(const Node *node);
  void initialize(const Expr *object, const Node *initializer, Operands &steps);
  const Expr *bindArray(const Node *node, const Type *span);
  const Expr *bindTuple(const Node *node);
  const Expr *tuple(const Type *type, const Operands &elements, const Node *node);
  const Expr *constructorPrologue();

  // Patterns.cpp

  const Expr *bindPattern(const Node *node, const Expr *subject);
  /// A pattern with the `when` clause that follows it, if any.
  const Expr *bindCase(const Node *arm, const Expr *subject);
  const Expr *bindIs(const Node *node);
  const Expr *bindSwitchExpression(const Node *node);
  /// Completes a `?:` or a `switch` whose operands are tests and values in turn.
  const Expr *chooseArm(const Expr *arms, const Type *type);
  const Statement *bindSwitch(const Node *node);

  // Statements.cpp

  Statement *statement(Statement::Kind kind, const Node *node, const Expr *value = nullptr);
  /// A block, with a scope that `fill` adds statements in.
  Statement *inBlock(const Node *node, llvm::function_ref<void()> fill);
  void add(const Statement *child) { scope->block->children.push_back(child); }
  void evaluate(const Expr *expr) { add(statement(Statement::Evaluate, expr->syntax, expr)); }
  Variable *declare(StringRef name, const Type *type, const Node *node);
  void bindStatements(const Node::List &nodes);
  void bindStatement(const Node *node);
  const Statement *bindEmbedded(const Node *node);
  void bindDeclaration(const Node *node, bool isConstant);
  void bindLoop(const Node *node);
  const Statement *bindLoopBody(const Node *node, llvm::function_ref<void()> prologue = nullptr);
  void bindForEach(const Node *node);
  void bindReturn(const Node *node, const Node *value);
  void bindJump(const Node *node);
  bool checkSignature();

  Program &program;
  Context context;
  Function *function = nullptr;
  NameScope *scope = nullptr;
  bool hasFailed = false;
  bool isChecked = false;
  unsigned loops = 0, switches = 0;
};

/// The token that an expression's code is located at: its operator, or the name that it calls.
const Node *findLandmark(const Node *node);

/// Whether control can reach the end of a statement.
bool canComplete(const Statement *statement);

/// Whether two types differ at most in the names of a tuple's elements.
bool isSameType(const Type *lhs, const Type *rhs);

} // namespace dcc::csharp
