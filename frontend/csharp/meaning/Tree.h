// Functions with every name resolved, every type known and every conversion explicit.
#pragma once

#include "frontend/csharp/meaning/Types.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace dcc::csharp {

struct Function;

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Negate,
  Invert,
};

inline bool isComparison(Operator op) { return op >= Operator::Equal && op < Operator::Negate; }
inline bool isShift(Operator op) { return op >= Operator::ShiftLeft && op < Operator::Equal; }

struct Constant {
  /// Extended as its type's sign says. A `bool` is 0 or 1.
  int64_t integer = 0;
  double real = 0;
  std::string text = {};
};

struct Expr;

struct Variable {
  enum Storage : uint8_t {
    Own,
    /// Another name for one place: a `ref` parameter, or `this`.
    Alias,
    /// A `ref` local, which holds an address.
    Reference,
  };

  std::string name;
  const Type *type;
  const Node *node;
  const Function *owner;
  Storage storage = Own;
  bool isReadOnly = false;
  /// It may point into an array that ends with its block.
  bool isTransient = false;
  /// It lasts for one `Sequence`, and is in no block.
  bool isTemporary = false;
  const Expr *constant = nullptr;
};

struct Expr {
  enum Kind : uint8_t {
    Error,
    Literal,
    /// All bits clear.
    Default,
    Name,
    /// Of the one operand, `offset` bytes in.
    Field,
    /// Of a span, by an index.
    Element,
    /// A span over the operand, a place, with `offset` elements.
    Buffer,
    /// A span over a new array of the operands.
    Array,
    /// A tuple of the operands.
    Record,
    Unary,
    /// Both operands have one type, but for a shift, whose count is an `int`.
    Binary,
    Convert,
    Conditional,
    Assign,
    /// Starts `variable` off with the operand's value, or its address.
    Bind,
    /// Has the value of its last operand.
    Sequence,
    /// Its operands are as written. `positions` has the parameter of each, with `this` as 0.
    Call,
    /// The operation `name` of the library. Each operand passed by reference is an `Address`.
    Builtin,
    Address,

    // The rest stand only for a part of an expression, and are not left in the tree.
    TypeName,
    Namespace,
    /// The methods `members` of the type `owner`, with any receiver as the operand.
    Methods,
    /// A property or an indexer: the call of its getter, or of its setter with no value yet.
    Accessor,
    /// What takes its type from where it goes, such as `default`.
    Untyped,
  };

  [[nodiscard]] bool isPlace() const;

  Kind kind;
  const Type *type;
  /// What it was made from, and the token in that which its code is located at.
  const Node *syntax, *at;
  std::vector<const Expr *> operands = {};
  Constant value = {};
  Operator op = Operator::Add;
  bool isChecked = false;
  /// It has no effect, cannot fail, and reads only variables.
  bool isSimple = false;
  /// A field that only a constructor may change, and a property's, which is handed out as a copy.
  bool isReadOnly = false, isProperty = false;
  int64_t offset = 0;
  const Variable *variable = nullptr;
  Function *function = nullptr;
  std::vector<unsigned> positions = {};
  std::string name = {};
  const Type *owner = nullptr;
  std::vector<const Member *> members = {};
  /// Those of `Methods`, or that of a `Builtin`.
  std::vector<const Type *> typeArguments = {};
  /// Of a local function.
  const struct NameScope *scope = nullptr;
};

struct Statement {
  enum Kind : uint8_t {
    /// Its `variables` exist from its start.
    Block,
    Evaluate,
    If,
    /// Tests first, unless it is a `DoLoop`. `value` and `step` may be null.
    Loop,
    DoLoop,
    /// `value` is the number of the child to start at. A child that ends goes on to the next.
    Switch,
    Break,
    Continue,
    Return,
    Goto,
    Label,
  };

  Kind kind;
  const Node *syntax;
  const Expr *value = nullptr, *step = nullptr;
  std::vector<const Statement *> children = {};
  std::vector<const Variable *> variables = {};
  /// The labelled statement of a `Goto`.
  const Node *target = nullptr;
  /// A `Switch` that always enters a child.
  bool hasDefault = false;
};

struct NameScope {
  const NameScope *outer;
  /// The block that has its variables.
  Statement *block;
  llvm::StringMap<const Variable *> variables = {};
  llvm::StringMap<const Member *> functions = {};
};

struct Parameter {
  enum Passing : uint8_t { Value, Ref, Out, In };

  Variable *variable;
  Passing passing = Value;
  const Node *type = nullptr, *initializer = nullptr;
};

/// A method, an accessor or a constructor, with its type arguments.
struct Function {
  struct Call {
    Function *callee;
    const Node *at;
  };

  /// A write that the element of a `ReadOnlySpan` does not allow.
  struct ReadOnlyWrite {
    const Expr *element;
    bool isIndirect;
  };

  const Member *member;
  /// What has the body: the member's node, or an accessor.
  const Node *node;
  Context context;
  /// Around a local function.
  const NameScope *scope = nullptr;
  Variable *self = nullptr;
  std::vector<Parameter> parameters = {};
  const Type *result = nullptr;
  bool returnsReference = false, returnsReadOnly = false;
  /// The operation that it stands for, if the library marks it so.
  std::string builtin = {};

  // The rest is known once a kernel needs it.
  bool isNeeded = false;
  /// The first call of it.
  const Function *caller = nullptr;
  const Node *calledAt = nullptr;
  const Statement *body = nullptr;
  std::vector<Call> calls = {};
  std::vector<const Expr *> builtins = {};
  /// The variables of other functions that it names.
  llvm::SetVector<const Variable *> captures = {};
  std::vector<ReadOnlyWrite> readOnlyWrites = {};
  llvm::DenseMap<const Node *, const Expr *> meanings{0};
};

inline bool Expr::isPlace() const {
  return kind == Name || kind == Element || (kind == Field && operands[0]->isPlace()) ||
         (kind == Call && function->returnsReference);
}

/// `root` and all that it calls, each once.
llvm::SetVector<const Function *> findReachable(const Function *root);

} // namespace dcc::csharp
