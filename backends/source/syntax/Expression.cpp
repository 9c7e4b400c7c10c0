#include "backends/source/syntax/Expression.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>

namespace dcc::source {

using Kind = Expression::Kind;

/// Each comparison, and its opposite for integers.
static constexpr std::pair<llvm::StringRef, llvm::StringRef> kOpposites[] = {
    {"==", "!="}, {"!=", "=="}, {"<", ">="}, {">=", "<"}, {">", "<="}, {"<=", ">"}};

static llvm::StringRef oppositeOf(llvm::StringRef comparison) {
  for (auto [spelling, opposite] : kOpposites)
    if (spelling == comparison)
      return opposite;
  return {};
}

Scalar withSign(Scalar type, bool isSigned) {
  return isInteger(type) ? integerOf(bitsOf(type), isSigned) : type;
}

unsigned bitsOf(Scalar type) {
  static constexpr unsigned kBits[] = {8, 8, 16, 16, 32, 32, 64, 64, 8, 16, 32, 64};
  return kBits[static_cast<int>(type)];
}

Scalar integerOf(unsigned bits, bool isSigned) {
  return static_cast<Scalar>(2 * llvm::Log2_32(bits / 8) + (isSigned ? 0 : 1));
}

llvm::StringRef wordFor(Scalar type) {
  static constexpr llvm::StringRef kWords[] = {"char", "uchar", "short", "ushort",
                                               "int",  "uint",  "long",  "ulong",
                                               "bool", "half",  "float", "double"};
  return kWords[static_cast<int>(type)];
}

void Expression::walk(llvm::function_ref<void(Expression &)> visit) {
  visit(*this);
  for (Expression &operand : operands)
    operand.walk(visit);
}

Expression text(std::string spelling, Scalar type) {
  return {Kind::Text, type, std::move(spelling)};
}

Expression literal(int64_t value, Scalar type) {
  if (type == Scalar::Bool)
    value &= 1;
  else if (isUnsigned(type))
    value &= static_cast<int64_t>(llvm::maxUIntN(bitsOf(type)));
  else
    value = llvm::SignExtend64(value, bitsOf(type));
  return {.kind = Kind::Integer, .type = type, .integer = value};
}

Expression realLiteral(double value, Scalar type) {
  char buffer[32];
  // These are the fewest digits that read back as the same number.
  std::string digits(buffer,
                     type == Scalar::Float
                         ? std::to_chars(buffer, std::end(buffer), static_cast<float>(value)).ptr
                         : std::to_chars(buffer, std::end(buffer), value).ptr);
  if (digits.find_first_of(".e") == std::string::npos)
    digits += ".0";
  return text(type == Scalar::Float ? digits + "f" : digits, type);
}

Expression stringLiteral(llvm::StringRef bytes) {
  std::string spelling;
  llvm::raw_string_ostream stream(spelling);
  // Two question marks could start a trigraph.
  llvm::interleave(
      llvm::split(bytes, "??"), stream, [&](llvm::StringRef part) { stream.write_escaped(part); },
      "\\?\\?");
  return text('"' + spelling + '"');
}

Expression use(Variable *variable) {
  return {.kind = Kind::Variable, .type = variable->type, .variable = variable};
}

Expression convert(Expression value, Scalar type) {
  if (value.type == type)
    return value;
  if (value.kind == Kind::Integer && isInteger(type))
    return literal(value.integer, type);
  // Of two integer casts, the first does nothing if the second is no wider.
  if (value.kind == Kind::Cast && isInteger(type) && isInteger(value.type) &&
      value.operands[0].type <= Scalar::Bool && bitsOf(type) <= bitsOf(value.type))
    return convert(std::move(value.operands[0]), type);
  return {Kind::Cast, type, {}, {std::move(value)}};
}

Expression asSigned(Expression value) {
  Scalar type = withSign(value.type, true);
  return convert(std::move(value), type);
}

Expression asUnsigned(Expression value) {
  Scalar type = withSign(value.type, false);
  return convert(std::move(value), type);
}

Expression unpromoted(Expression value) {
  if (value.kind == Kind::Cast && value.type == Scalar::Int && value.operands[0].type < Scalar::Int)
    return std::move(value.operands[0]);
  return value;
}

Expression prefix(std::string spelling, Expression operand) {
  return {Kind::Prefix, operand.type, std::move(spelling), {std::move(operand)}};
}

Expression binary(Expression lhs, std::string spelling, Expression rhs) {
  Scalar type = oppositeOf(spelling).empty() ? lhs.type : Scalar::Bool;
  return {Kind::Binary,
          type,
          std::move(spelling),
          {unpromoted(std::move(lhs)), unpromoted(std::move(rhs))}};
}

Expression choice(Expression condition, Expression ifTrue, Expression ifFalse) {
  auto isTruth = [](const Expression &arm) {
    return arm.kind == Kind::Integer && arm.type == Scalar::Bool;
  };
  if (isTruth(ifFalse))
    return ifFalse.integer ? binary(negate(std::move(condition)), "||", std::move(ifTrue))
                           : binary(std::move(condition), "&&", std::move(ifTrue));
  if (isTruth(ifTrue))
    return ifTrue.integer ? binary(std::move(condition), "||", std::move(ifFalse))
                          : binary(negate(std::move(condition)), "&&", std::move(ifFalse));
  Scalar type = ifTrue.kind == Kind::Integer ? ifFalse.type : ifTrue.type;
  return {
      Kind::Choice,
      type,
      {},
      {std::move(condition), convert(std::move(ifTrue), type), convert(std::move(ifFalse), type)}};
}

Expression call(std::string function, std::vector<Expression> arguments, Scalar type) {
  return {Kind::Call, type, std::move(function), std::move(arguments)};
}

Expression element(Expression array, Expression index) {
  return {Kind::Index, array.type, {}, {std::move(array), unpromoted(std::move(index))}};
}

Expression member(Expression object, std::string name) {
  return {Kind::Member, object.type, std::move(name), {std::move(object)}};
}

Expression addressOf(Expression object) {
  if (object.kind == Kind::Prefix && object.text == "*")
    return std::move(object.operands[0]);
  return prefix("&", std::move(object));
}

Expression dereference(Expression pointer) {
  if (pointer.kind == Kind::Prefix && pointer.text == "&")
    return std::move(pointer.operands[0]);
  return prefix("*", std::move(pointer));
}

Expression castTo(const std::string &pointee, Expression pointer) {
  return prefix("(" + pointee + " *)", std::move(pointer));
}

Expression negate(Expression condition) {
  if (condition.kind == Kind::Integer)
    return literal(1 - condition.integer, Scalar::Bool);
  if (condition.kind == Kind::Prefix && condition.text == "!")
    return std::move(condition.operands[0]);
  if (condition.kind != Kind::Binary)
    return prefix("!", std::move(condition));
  Expression &lhs = condition.operands[0], &rhs = condition.operands[1];
  if (condition.text == "&&" || condition.text == "||")
    return binary(negate(std::move(lhs)), condition.text == "&&" ? "||" : "&&",
                  negate(std::move(rhs)));
  // With a NaN, `<` and `>=` are both false.
  if (lhs.type > Scalar::Bool && condition.text != "==" && condition.text != "!=")
    return prefix("!", std::move(condition));
  condition.text = oppositeOf(condition.text);
  return condition;
}

} // namespace dcc::source
