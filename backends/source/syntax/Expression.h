// The expressions of C-family text.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dcc::source {

/// A `Half` is its bits, in an unsigned short. A `Bool` is 0 or 1, in any type.
enum class Scalar { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Bool, Half, Float, Double };

inline bool isInteger(Scalar type) { return type <= Scalar::ULong; }
inline bool isUnsigned(Scalar type) { return isInteger(type) && static_cast<int>(type) % 2 == 1; }
/// Any other type than an integer stays as it is.
Scalar withSign(Scalar type, bool isSigned);
unsigned bitsOf(Scalar type);
Scalar integerOf(unsigned bits, bool isSigned);
/// One word, as `uint`, to make names with.
llvm::StringRef wordFor(Scalar type);

struct Variable {
  /// The name that it would like, which may be empty, until `print` gives it one.
  std::string name;
  Scalar type = Scalar::Int;
  /// A number, other than a parameter. Only these are merged, and declared where they are needed.
  bool isLocal = true;
};

struct Expression {
  enum class Kind { Text, Integer, Variable, Cast, Prefix, Binary, Choice, Call, Index, Member };

  Kind kind = Kind::Text;
  /// Of a number. An operator's operands have the types that give it its meaning in C.
  Scalar type = Scalar::Int;
  /// The operator, function or member; or all of it.
  std::string text = {};
  std::vector<Expression> operands = {};
  Variable *variable = nullptr;
  /// Extended as the type says.
  int64_t integer = 0;
  /// Of a statement's whole expression: a comment for the end of its line.
  std::string remark = {};

  bool operator==(const Expression &other) const = default;

  /// Of this node alone.
  [[nodiscard]] bool readsMemory() const {
    return kind == Kind::Index || (kind == Kind::Prefix && text == "*");
  }

  /// Visits this expression and all within it.
  void walk(llvm::function_ref<void(Expression &)> visit);
};

/// `spelling` needs no brackets as an operand, or it starts with a minus.
Expression text(std::string spelling, Scalar type = Scalar::Int);
Expression literal(int64_t value, Scalar type = Scalar::Int);
/// `value` is finite, and exact in `type`.
Expression realLiteral(double value, Scalar type);
Expression stringLiteral(llvm::StringRef bytes);
Expression use(Variable *variable);

/// As a cast in C, and left out where it would change nothing.
Expression convert(Expression value, Scalar type);
Expression asSigned(Expression value);
Expression asUnsigned(Expression value);
/// Without a widening to `int` that C makes by itself in arithmetic.
Expression unpromoted(Expression value);

Expression prefix(std::string spelling, Expression operand);
/// The result has the left operand's type, unless it is a comparison.
Expression binary(Expression lhs, std::string spelling, Expression rhs);
Expression choice(Expression condition, Expression ifTrue, Expression ifFalse);
Expression call(std::string function, std::vector<Expression> arguments, Scalar type = Scalar::Int);
Expression element(Expression array, Expression index);
Expression member(Expression object, std::string name);
Expression addressOf(Expression object);
Expression dereference(Expression pointer);
/// `pointer` as one to `pointee`, which is spelled with its qualifiers.
Expression castTo(const std::string &pointee, Expression pointer);
/// The logical opposite.
Expression negate(Expression condition);

} // namespace dcc::source
