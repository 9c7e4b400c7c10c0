// The built-in functions that compute. Most work on each lane alone, through an op or a function of
// frontend/include/languages.
#include "frontend/common/MathLibrary.h"
#include "frontend/cpp/opencl/Call.h"
#include "frontend/cpp/opencl/Rounding.h"

#include <cmath>

using namespace clang;
using mlir::Value;

namespace dcc {

using enum Arithmetic;

OpenClCall::Result OpenClCall::emitConversion() {
  if (!name.starts_with("convert_"))
    return std::nullopt;
  Lanes lanes = arguments[0];
  for (Value &lane : lanes)
    lane = convertRounded(builder, lane, signOf(typeOf(0)), getResultType(),
                          signOf(getLaneType(call->getType())), parseRounding(name),
                          name.contains("_sat"));
  return lanes;
}

OpenClCall::Result OpenClCall::emitSelection() {
  Lanes lanes;
  if (name == "any" || name == "all") {
    Value bits = arguments[0][0];
    for (Value lane : llvm::drop_begin(arguments[0]))
      bits = builder.arithmetic(name == "any" ? Or : And, bits, lane);
    lanes.push_back(builder.convert(vectors.isMarked(bits), getResultType()));
  } else if (name == "select") {
    for (auto [no, yes, test] : llvm::zip(arguments[0], arguments[1], arguments[2]))
      lanes.push_back(builder.select(
          arguments[2].size() > 1 ? vectors.isMarked(test) : builder.isNonZero(test), yes, no));
  } else if (name == "bitselect") {
    mlir::Type word = builder.getIntegerType(getResultType().getIntOrFloatBitWidth());
    for (auto [no, yes, mask] : llvm::zip(arguments[0], arguments[1], arguments[2])) {
      Value kept = builder.bitcast(no, word);
      Value changes = builder.arithmetic(Xor, kept, builder.bitcast(yes, word));
      changes = builder.arithmetic(And, changes, builder.bitcast(mask, word));
      lanes.push_back(builder.bitcast(builder.arithmetic(Xor, kept, changes), getResultType()));
    }
  } else if (name == "shuffle" || name == "shuffle2") {
    Lanes sources = arguments[0];
    if (name == "shuffle2")
      sources.append(arguments[1]);
    Place table = emitter.allocateTemporary(emitter.arrayType(typeOf(0), std::ssize(sources)));
    for (auto [index, source] : llvm::enumerate(sources))
      emitter.store(source, emitter.elementOf(table, static_cast<int64_t>(index)));
    Place first = emitter.elementOf(table, int64_t{0});
    for (Value mask : arguments.back()) {
      Value index = builder.convert(mask, builder.getI32Type());
      lanes.push_back(emitter.load(
          emitter.elementOf(first, builder.arithmetic(And, index, std::ssize(sources) - 1))));
    }
  } else {
    return std::nullopt;
  }
  return lanes;
}

//===----------------------------------------------------------------------===//
// Geometry
//===----------------------------------------------------------------------===//

Value OpenClCall::dot(const Lanes &lhs, const Lanes &rhs) {
  Value sum;
  for (auto [left, right] : llvm::zip(lhs, rhs)) {
    Value product = builder.arithmetic(Mul, left, right);
    sum = sum ? builder.arithmetic(Add, sum, product) : product;
  }
  return sum;
}

/// Scales `point` by a power of two if its `square` has overflowed or lost bits. Returns the
/// inverse.
static Value rescale(CodeBuilder &builder, Lanes &point, Value square) {
  mlir::Type type = square.getType();
  int range = llvm::APFloat::semanticsMaxExponent(cast<mlir::FloatType>(type).getFloatSemantics());
  auto power = [&](int exponent) { return builder.real(type, std::ldexp(1.0, exponent)); };
  Value isHuge = builder.compare(Relation::Greater, square, power(range * 3 / 4));
  Value isTiny = builder.compare(Relation::Less, square, power(-range * 3 / 4));
  Value up = power(range * 3 / 4), down = power(-range * 3 / 4), one = power(0);
  Value scale = builder.select(isHuge, down, builder.select(isTiny, up, one));
  for (Value &lane : point)
    lane = builder.arithmetic(Mul, lane, scale);
  return builder.select(isHuge, up, builder.select(isTiny, down, one));
}

/// Beside an infinite lane, the finite ones count for nothing.
static void keepInfinities(CodeBuilder &builder, Lanes &point) {
  Value isAny = builder.boolean(false);
  for (Value lane : point)
    isAny = builder.arithmetic(Or, isAny, findMathFunction("isinf")(builder, lane));
  for (Value &lane : point) {
    Value unit = findMathFunction("copysign")(builder, {builder.constant(lane.getType(), 1), lane});
    Value nothing = builder.arithmetic(Mul, lane, int64_t{0});
    Value reduced = builder.select(findMathFunction("isinf")(builder, lane), unit, nothing);
    lane = builder.select(isAny, reduced, lane);
  }
}

OpenClCall::Result OpenClCall::emitGeometric() {
  StringRef function = name;
  bool isFast = function.consume_front("fast_");
  if (!llvm::is_contained<StringRef>({"dot", "cross", "length", "distance", "normalize"}, function))
    return std::nullopt;
  if (getResultType().isF16())
    for (Lanes &argument : arguments)
      for (Value &lane : argument)
        lane = builder.convert(lane, builder.getF32Type());
  Lanes point = arguments[0], lanes;
  const Lanes &other = arguments.back();
  if (function == "dot") {
    lanes.push_back(dot(point, other));
  } else if (function == "cross") {
    for (auto [a, b] : {std::pair(1, 2), {2, 0}, {0, 1}}) {
      Value first = builder.arithmetic(Mul, point[a], other[b]);
      lanes.push_back(builder.arithmetic(Sub, first, builder.arithmetic(Mul, point[b], other[a])));
    }
    lanes.resize(point.size(), builder.zero(point[0].getType()));
  } else if (function == "normalize") {
    if (!isFast) {
      keepInfinities(builder, point);
      rescale(builder, point, dot(point, point));
    }
    Value square = dot(point, point), factor = findMathFunction("rsqrt")(builder, square);
    for (Value lane : point)
      lanes.push_back(
          builder.select(builder.isNonZero(square), builder.arithmetic(Mul, lane, factor), lane));
  } else {
    if (function == "distance")
      for (auto [lane, subtracted] : llvm::zip(point, other))
        lane = builder.arithmetic(Sub, lane, subtracted);
    Value inverse = isFast ? Value() : rescale(builder, point, dot(point, point));
    Value length = findMathFunction("sqrt")(builder, dot(point, point));
    lanes.push_back(inverse ? builder.arithmetic(Mul, length, inverse) : length);
  }
  for (Value &lane : lanes)
    lane = builder.convert(lane, getResultType());
  return lanes;
}

//===----------------------------------------------------------------------===//
// Lane by lane
//===----------------------------------------------------------------------===//

/// Null if there is no such function.
Value OpenClCall::emitLane(StringRef function, ArrayRef<Value> operands, ArrayRef<QualType> types) {
  if (function == "min" || function == "max")
    return builder.arithmetic(function == "min" ? Min : Max, operands[0], operands[1],
                              signOf(types[0]));
  if (const FunctionDecl *callee = emitter.module.findLibraryFunction(function, types))
    return emitter.callFunction(callee, operands);
  MathFunction math = findMathFunction(function == "rotate" ? "rotateleft" : function);
  return math ? math(builder, operands) : Value();
}

OpenClCall::Result OpenClCall::emitByLane() {
  StringRef function = name;
  if (!function.consume_front("native_"))
    function.consume_front("half_");
  ASTContext &ast = emitter.ast;
  auto promote = [&](QualType type) { return type->isHalfType() ? ast.FloatTy : type; };
  // These depend on the format itself, and so cannot be computed in float.
  bool keepsHalf = function == "nextafter" || function == "isnormal" || function == "fract";
  bool isTest = function.starts_with("is") || function == "signbit";
  unsigned count = countLanes(call->getType());
  if (call->getType()->isVoidType() || arguments.empty() ||
      (keepsHalf && typeOf(0)->isHalfType() && function != "isnormal"))
    return std::nullopt;

  Lanes lanes;
  for (int64_t lane = 0; lane < count; ++lane) {
    SmallVector<Value> operands;
    SmallVector<QualType> types;
    Place written, target;
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      QualType type = typeOf(index);
      if (type->isPointerType()) {
        QualType part = getLaneType(pointeeOf(index));
        target = {builder.offset(argument[0], lane * emitter.sizeOf(part)), part};
        written = emitter.allocateTemporary(promote(part));
        operands.push_back(written.address);
        types.push_back(ast.getPointerType(written.type));
      } else {
        types.push_back(keepsHalf ? type : promote(type));
        operands.push_back(
            emitter.convert(argument[argument.size() > 1 ? lane : 0], type, types.back()));
      }
    }
    Value value = emitLane(function, operands, types);
    if (!value)
      return std::nullopt;
    if (written.address)
      emitter.store(emitter.convert(emitter.load(written), written.type, target.type), target);
    // In a vector, a truth is -1.
    if (isTest)
      value = builder.isNonZero(value);
    lanes.push_back(builder.convert(value, getResultType(),
                                    isTest && count > 1 ? Sign::Signed : Sign::Unsigned));
  }
  return lanes;
}

} // namespace dcc
