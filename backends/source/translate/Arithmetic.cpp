// The arith and math ops. After `dc-source-widen`, they compute on 32 and 64 bits only.
#include "backends/source/translate/Translation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::source {
namespace {

/// The sign that an op needs its integer operands to have.
enum class Sign {
  Either,
  Signed,
  Unsigned,
  /// Unsigned, unless the op promises no signed overflow.
  Wrapping
};

struct Operator {
  StringRef op;
  /// A function, if it is a word.
  StringRef spelling;
  Sign sign = Sign::Either;
};

constexpr Operator kOperators[] = {
    {"addi", "+", Sign::Wrapping},
    {"subi", "-", Sign::Wrapping},
    {"muli", "*", Sign::Wrapping},
    {"divsi", "/", Sign::Signed},
    {"divui", "/", Sign::Unsigned},
    {"remsi", "%", Sign::Signed},
    {"remui", "%", Sign::Unsigned},
    {"andi", "&"},
    {"ori", "|"},
    {"xori", "^"},
    {"shli", "<<", Sign::Unsigned},
    {"shrsi", ">>", Sign::Signed},
    {"shrui", ">>", Sign::Unsigned},
    {"minsi", "min", Sign::Signed},
    {"minui", "min", Sign::Unsigned},
    {"maxsi", "max", Sign::Signed},
    {"maxui", "max", Sign::Unsigned},
    {"addf", "+"},
    {"subf", "-"},
    {"mulf", "*"},
    {"divf", "/"},
    {"remf", "fmod"},
    {"minnumf", "fmin"},
    {"maxnumf", "fmax"},
    {"absf", "fabs"},
    {"powf", "pow"},
    {"roundeven", "rint"},
};

/// The math ops whose function has their own name.
constexpr StringRef kFunctions[] = {"acos",  "acosh", "asin",     "asinh", "atan", "atan2", "atanh",
                                    "cbrt",  "ceil",  "copysign", "cos",   "cosh", "erf",   "erfc",
                                    "exp",   "exp2",  "expm1",    "floor", "fma",  "log",   "log10",
                                    "log1p", "log2",  "round",    "rsqrt", "sin",  "sinh",  "sqrt",
                                    "tan",   "tanh",  "trunc"};

using Operands = std::vector<Expression>;

Operands operandsOf(const Translation &kernel, Operation *op) {
  Operands x;
  for (Value operand : op->getOperands())
    x.push_back(kernel.valueOf(operand));
  return x;
}

void giveSign(MutableArrayRef<Expression> operands, Sign sign) {
  bool isSigned = sign == Sign::Signed ||
                  (sign == Sign::Either && llvm::none_of(operands, [](const Expression &operand) {
                     return isUnsigned(operand.type);
                   }));
  for (Expression &operand : operands)
    operand = isSigned ? asSigned(std::move(operand)) : asUnsigned(std::move(operand));
}

Expression combineTruths(StringRef spelling, Operands x) {
  if (spelling == "^" && x[1] == literal(1, Scalar::Bool))
    return negate(x[0]);
  return binary(x[0], spelling == "&" ? "&&" : spelling == "|" ? "||" : "!=", x[1]);
}

Expression applyOperator(Operation *op, const Operator &row, Operands x) {
  if (x[0].type == Scalar::Bool)
    return combineTruths(row.spelling, std::move(x));
  Sign sign = row.sign;
  if (sign == Sign::Wrapping)
    sign = cast<arith::ArithIntegerOverflowFlagsInterface>(op).hasNoSignedWrap() ? Sign::Signed
                                                                                 : Sign::Unsigned;
  bool isShift = row.spelling == "<<" || row.spelling == ">>";
  giveSign(MutableArrayRef(x).take_front(isShift ? 1 : 2), sign);
  Scalar type = x[0].type;
  if (llvm::isAlpha(row.spelling.front()))
    return call(row.spelling.str(), std::move(x), type);
  if (row.spelling == "-" && isInteger(type) && x[0] == literal(0, type))
    return prefix("-", x[1]);
  if (row.spelling == "^" && x[1] == literal(-1, type))
    return prefix("~", x[0]);
  if (isShift && x[1].kind == Expression::Kind::Integer)
    x[1] = convert(x[1], Scalar::Int);
  return binary(x[0], row.spelling.str(), x[1]);
}

/// `relation` is as MLIR spells it, without a first letter for the sign or for NaN.
std::string spellRelation(StringRef relation) {
  return llvm::StringSwitch<std::string>(relation)
      .Case("eq", "==")
      .Case("ne", "!=")
      .Case("lt", "<")
      .Case("le", "<=")
      .Case("gt", ">")
      .Default(">=");
}

Expression compare(arith::CmpIPredicate predicate, Operands x) {
  StringRef name = stringifyCmpIPredicate(predicate);
  giveSign(x, name.size() == 2 ? Sign::Either : name[0] == 's' ? Sign::Signed : Sign::Unsigned);
  return binary(x[0], spellRelation(name.take_back(2)), x[1]);
}

/// Of those that a NaN makes true, and of `ORD`.
arith::CmpFPredicate oppositeOf(arith::CmpFPredicate predicate) {
  using enum arith::CmpFPredicate;
  static constexpr std::pair<arith::CmpFPredicate, arith::CmpFPredicate> kPairs[] = {
      {UEQ, ONE}, {UNE, OEQ}, {ULT, OGE}, {ULE, OGT},
      {UGT, OLE}, {UGE, OLT}, {ORD, UNO}, {AlwaysTrue, AlwaysFalse}};
  return llvm::find_if(kPairs, [&](auto pair) { return pair.first == predicate; })->second;
}

Expression compare(arith::CmpFPredicate predicate, const Operands &x) {
  using enum arith::CmpFPredicate;
  auto isNaN = [](const Expression &value) { return call("isnan", {value}, Scalar::Bool); };
  switch (predicate) {
  case AlwaysFalse:
    return literal(0, Scalar::Bool);
  case UNO:
    return x[0] == x[1] ? isNaN(x[0]) : binary(isNaN(x[0]), "||", isNaN(x[1]));
  case ONE:
    return binary(binary(x[0], "<", x[1]), "||", binary(x[0], ">", x[1]));
  case OEQ:
  case OLT:
  case OLE:
  case OGT:
  case OGE:
    return binary(x[0], spellRelation(stringifyCmpFPredicate(predicate).take_back(2)), x[1]);
  default:
    return negate(compare(oppositeOf(predicate), x));
  }
}

Expression toConstant(const Translation &kernel, Attribute value, Scalar type) {
  auto real = dyn_cast<FloatAttr>(value);
  APInt bits = real ? real.getValue().bitcastToAPInt() : cast<IntegerAttr>(value).getValue();
  if (std::optional<Expression> finite = toLiteral(bits, type))
    return *finite;
  if (real.getValue().isInfinity())
    return convert(text(real.getValue().isNegative() ? "-INFINITY" : "INFINITY", Scalar::Float),
                   type);
  return kernel.reinterpret(literal(bits.getSExtValue(), integerOf(bitsOf(type), false)), type);
}

Expression extendSign(Expression value, Scalar type) {
  return value.type == Scalar::Bool ? prefix("-", convert(std::move(value), type))
                                    : convert(asSigned(std::move(value)), type);
}

Expression truncate(Expression value, Scalar type) {
  Expression one = literal(1, value.type), zero = literal(0, value.type);
  if (type == Scalar::Bool)
    return binary(binary(std::move(value), "&", one), "!=", zero);
  bool isSigned = bitsOf(type) >= 32 && !isUnsigned(value.type);
  return convert(std::move(value), withSign(type, isSigned));
}

/// The least value has no opposite, and is its own result.
Expression takeMagnitude(SourceFile &file, Expression value) {
  Scalar type = value.type;
  std::string helper = file.defineHelper(
      "abs_" + wordFor(type).str(),
      substitute("$T $name($T x) { return x < 0 ? -($U)x : ($U)x; }",
                 {{"T", file.spellStored(type)}, {"U", file.spellStored(withSign(type, false))}}));
  return call(helper, {std::move(value)}, type);
}

Expression convertFloat(SourceFile &file, Expression value, Scalar from, Scalar to) {
  if (from == Scalar::Half)
    value = call(file.defineHelper("from_half", file.language.fromHalf.str()), {std::move(value)},
                 Scalar::Float);
  if (to != Scalar::Half)
    return convert(std::move(value), to);
  StringRef word = wordFor(from);
  std::string helper = substitute(
      file.language.toHalf,
      {{"T", word}, {"bits", std::to_string(bitsOf(from))}, {"letter", word.take_front()}});
  return call(file.defineHelper(word.str() + "_to_half", helper), {std::move(value)}, to);
}

std::optional<Expression> translateByName(const Language &language, Operation *op, Operands x) {
  if (!isa<arith::ArithDialect, math::MathDialect>(op->getDialect()))
    return std::nullopt;
  StringRef name = op->getName().stripDialect();
  const Operator *row = llvm::find_if(kOperators, [&](auto &each) { return each.op == name; });
  if (row != std::end(kOperators) && !(x[0].type > Scalar::Bool && llvm::isAlpha(row->spelling[0])))
    return applyOperator(op, *row, std::move(x));
  if (row == std::end(kOperators) && !llvm::is_contained(kFunctions, name))
    return std::nullopt;
  Scalar type = x[0].type;
  StringRef function = row == std::end(kOperators) ? name : row->spelling;
  return call((function + (type == Scalar::Float ? language.floatSuffix : "")).str(), std::move(x),
              type);
}

} // namespace

bool takesUnsigned(Operation *op) {
  using namespace arith;
  if (isa<AddIOp, SubIOp, MulIOp>(op))
    return !cast<ArithIntegerOverflowFlagsInterface>(op).hasNoSignedWrap();
  return isa<DivUIOp, RemUIOp, ShLIOp, ShRUIOp, MinUIOp, MaxUIOp, ExtUIOp, UIToFPOp>(op);
}

std::optional<Expression> toLiteral(const APInt &bits, Scalar type) {
  if (type == Scalar::Half)
    return text("0x" + llvm::utohexstr(bits.getZExtValue(), true), type);
  if (type <= Scalar::Bool)
    return literal(bits.getSExtValue(), type);
  double value = type == Scalar::Float ? bits.bitsToFloat() : bits.bitsToDouble();
  return std::isfinite(value) ? std::optional(realLiteral(value, type)) : std::nullopt;
}

Expression Translation::reinterpret(Expression value, Scalar type) const {
  if (value.type == type || (value.type < Scalar::Float && type < Scalar::Float))
    return convert(std::move(value), type);
  return language.reinterpret(std::move(value), type);
}

Expression Translation::callOnOperands(Operation *op, std::string name, bool isSigned) const {
  Operands x = operandsOf(*this, op);
  giveSign(x, isSigned ? Sign::Signed : Sign::Unsigned);
  Scalar type =
      op->getNumResults() == 0 ? Scalar::Int : scalarOf(op->getResults().back().getType());
  return call(std::move(name), std::move(x), withSign(type, isSigned));
}

void Translation::translateArithmetic(Operation *op) {
  if (op->getNumResults() == 0 || isa<DCDialect>(op->getDialect())) {
    Expression standIn = refuse(op, "'" + op->getName().getStringRef() + "'");
    for (Value result : op->getResults())
      values[result] = standIn;
    return;
  }
  Operands x = operandsOf(*this, op);
  Scalar type = scalarOf(op->getResult(0).getType());
  using namespace arith;
  std::optional<Expression> value =
      TypeSwitch<Operation *, std::optional<Expression>>(op)
          .Case([&](ConstantOp constant) { return toConstant(*this, constant.getValue(), type); })
          .Case([&](ub::PoisonOp) { return toLiteral(APInt(bitsOf(type), 0), type); })
          .Case<CmpIOp, CmpFOp>([&](auto test) { return compare(test.getPredicate(), x); })
          .Case([&](SelectOp) { return choice(x[0], x[1], x[2]); })
          .Case([&](NegFOp) { return prefix("-", x[0]); })
          .Case<ExtSIOp, SIToFPOp>([&](auto) { return extendSign(x[0], type); })
          .Case<ExtUIOp, UIToFPOp>([&](auto) { return convert(asUnsigned(x[0]), type); })
          .Case<ExtFOp, TruncFOp>([&](auto conversion) {
            return convertFloat(file, x[0], scalarOf(conversion.getIn().getType()), type);
          })
          .Case([&](FPToSIOp) { return convert(x[0], type); })
          .Case([&](FPToUIOp) { return convert(x[0], withSign(type, false)); })
          .Case([&](TruncIOp) { return truncate(x[0], type); })
          .Case([&](BitcastOp) { return reinterpret(x[0], type); })
          .Case([&](math::AbsIOp) { return takeMagnitude(file, asSigned(x[0])); })
          .Default([&](auto) { return translateByName(language, op, x); });
  if (!value)
    value = refuse(op, "'" + op->getName().getStringRef() + "'");
  for (Value result : op->getResults())
    define(result, *value);
}

} // namespace dcc::source
