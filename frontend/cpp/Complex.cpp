// `_Complex float` and `_Complex double`, of which the standard library makes std::complex.
#include "frontend/common/MathLibrary.h"
#include "frontend/cpp/FunctionEmitter.h"

using namespace clang;
using mlir::Value;

namespace dcc {

using enum Arithmetic;

static QualType partType(QualType type) {
  const auto *complex = type->getAs<ComplexType>();
  return complex ? complex->getElementType() : type;
}

Place FunctionEmitter::partOfComplex(const Place &place, bool imaginary) {
  QualType part = partType(place.type);
  if (!part->isFloatingType())
    refuse("a kernel cannot use the type " + module.quote(place.type));
  return partAt(place, imaginary ? sizeOf(part) : 0, part);
}

FunctionEmitter::Complex FunctionEmitter::loadComplex(const Place &place) {
  return {load(partOfComplex(place, false)), load(partOfComplex(place, true))};
}

void FunctionEmitter::storeComplex(Complex value, const Place &place) {
  store(value.real, partOfComplex(place, false));
  store(value.imaginary ? value.imaginary : builder.zero(value.real.getType()),
        partOfComplex(place, true));
}

/// The imaginary part of a real operand is null.
FunctionEmitter::Complex FunctionEmitter::emitComplex(const Expr *expr) {
  if (!expr->getType()->isAnyComplexType())
    return {expr->isGLValue() ? emitRead(expr) : emitScalar(expr), {}};
  return loadComplex(expr->isGLValue() ? emitPlace(expr) : emitTemporary(expr));
}

FunctionEmitter::Complex FunctionEmitter::convertComplex(Complex value, QualType from,
                                                         QualType to) {
  auto part = [&](Value x) { return x ? convert(x, partType(from), partType(to)) : x; };
  return {part(value.real), part(value.imaginary)};
}

/// As -fcx-fortran-rules: division avoids needless overflow, but no NaN result is recovered.
FunctionEmitter::Complex FunctionEmitter::complexArithmetic(BinaryOperatorKind kind, Complex lhs,
                                                            Complex rhs) {
  if (failed)
    return lhs;
  auto apply = [&](Arithmetic op, Value x, Value y) { return builder.arithmetic(op, x, y); };
  Value a = lhs.real, b = lhs.imaginary ? lhs.imaginary : builder.zero(a.getType());
  Value c = rhs.real, d = rhs.imaginary;
  if (kind == BO_Add || kind == BO_Sub) {
    Arithmetic op = kind == BO_Add ? Add : Sub;
    return {apply(op, a, c), d ? apply(op, b, d) : b};
  }
  if (!d) {
    Arithmetic op = kind == BO_Mul ? Mul : Div;
    return {apply(op, a, c), apply(op, b, c)};
  }
  if (kind == BO_Div) {
    MathFunction magnitude = findMathFunction("fabs");
    Value scale = apply(Max, magnitude(builder, c), magnitude(builder, d));
    Complex unit{apply(Div, c, scale), builder.negate(apply(Div, d, scale), Sign::Signed)};
    Value divisor = apply(Sub, apply(Mul, c, unit.real), apply(Mul, d, unit.imaginary));
    return complexArithmetic(BO_Div, complexArithmetic(BO_Mul, {a, b}, unit), {divisor, {}});
  }
  Value ac = apply(Mul, a, c), bd = apply(Mul, b, d), ad = apply(Mul, a, d), bc = apply(Mul, b, c);
  return {apply(Sub, ac, bd), apply(Add, ad, bc)};
}

bool FunctionEmitter::emitComplexOperation(const Expr *expr, const Place &result) {
  if (!expr->getType()->isAnyComplexType())
    return false;
  const auto *binary = dyn_cast<BinaryOperator>(expr);
  const auto *unary = dyn_cast<UnaryOperator>(expr);
  const auto *conversion = dyn_cast<CastExpr>(expr);
  if (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) {
    Complex lhs = emitComplex(binary->getLHS());
    storeComplex(complexArithmetic(binary->getOpcode(), lhs, emitComplex(binary->getRHS())),
                 result);
  } else if (unary && llvm::is_contained({UO_Plus, UO_Minus, UO_Not}, unary->getOpcode())) {
    Complex value = emitComplex(unary->getSubExpr());
    if (unary->getOpcode() == UO_Minus)
      value.real = builder.negate(value.real, Sign::Signed);
    if (unary->getOpcode() != UO_Plus)
      value.imaginary = builder.negate(value.imaginary, Sign::Signed);
    storeComplex(value, result);
  } else if (conversion && llvm::is_contained({CK_FloatingRealToComplex, CK_FloatingComplexCast},
                                              conversion->getCastKind())) {
    const Expr *operand = conversion->getSubExpr();
    storeComplex(convertComplex(emitComplex(operand), operand->getType(), expr->getType()), result);
  } else if (const auto *list = dyn_cast<InitListExpr>(expr)) {
    zero(result);
    for (auto [index, init] : llvm::enumerate(list->inits()))
      initialize(init->getType()->isAnyComplexType() ? result : partOfComplex(result, index == 1),
                 init);
  } else {
    return false;
  }
  return true;
}

Place FunctionEmitter::emitComplexAssignment(const BinaryOperator *expr) {
  Complex value = emitComplex(expr->getRHS());
  Place place = emitPlace(expr->getLHS());
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(expr)) {
    QualType computation = compound->getComputationResultType();
    Complex old = convertComplex(loadComplex(place), place.type, computation);
    value = complexArithmetic(BinaryOperator::getOpForCompoundAssignment(expr->getOpcode()), old,
                              convertComplex(value, expr->getRHS()->getType(), computation));
    value = convertComplex(value, computation, place.type);
  }
  storeComplex(value, place);
  return place;
}

std::optional<Value> FunctionEmitter::emitComplexBuiltin(StringRef name, const CallExpr *call,
                                                         const Place &result) {
  name.consume_back("f");
  if (!llvm::is_contained({"cabs", "carg", "cexp", "clog", "csqrt"}, name))
    return std::nullopt;
  auto math = [&](StringRef function, ArrayRef<Value> arguments) {
    return findMathFunction(function)(builder, arguments);
  };
  auto [x, y] = emitComplex(call->getArg(0));
  if (name == "cabs")
    return math("hypot", {x, y});
  if (name == "carg")
    return math("atan2", {y, x});
  if (name == "clog") {
    storeComplex({math("log", math("hypot", {x, y})), math("atan2", {y, x})}, result);
  } else if (name == "cexp") {
    storeComplex(complexArithmetic(BO_Mul, {math("cos", y), math("sin", y)}, {math("exp", x), {}}),
                 result);
  } else {
    // The larger part comes from a sum, and the smaller from a quotient, so that nothing cancels.
    Value sum = builder.arithmetic(Add, math("hypot", {x, y}), math("fabs", x));
    Value large = math("sqrt", builder.arithmetic(Div, sum, 2));
    Value quotient = builder.arithmetic(Div, math("fabs", y), builder.arithmetic(Mul, large, 2));
    Value small = builder.select(builder.isNonZero(large), quotient, large);
    Value isLeft = builder.compare(Relation::Less, x, builder.zero(x.getType()));
    storeComplex({builder.select(isLeft, small, large),
                  math("copysign", {builder.select(isLeft, large, small), y})},
                 result);
  }
  return Value();
}

} // namespace dcc
