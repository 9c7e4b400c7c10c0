// Clang's builtins, and the functions of the C and C++ libraries that have no body to compile.
#include "clang/Basic/Builtins.h"
#include "frontend/common/MathLibrary.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// What a library function that never returns has to say as a trap; empty for any other function.
static std::string describeFailure(const CallExpr *call, StringRef name) {
  if (name == "__assert_fail")
    if (const auto *text = dyn_cast<StringLiteral>(call->getArg(0)->IgnoreParenImpCasts()))
      return ("assertion failed: " + text->getBytes()).str();
  if (name.consume_front("__throw_"))
    return ("the standard library would throw " + name).str();
  return llvm::StringSwitch<const char *>(name)
      .Case("trap", "a trap was reached")
      .Case("unreachable", "unreachable code was reached")
      .Cases({"abort", "terminate"}, "abort was called")
      .Case("__glibcxx_assert_fail", "a precondition in the standard library does not hold")
      .Default("");
}

std::optional<Value> FunctionEmitter::emitBuiltin(const CallExpr *call, const Place &result) {
  const FunctionDecl *callee = call->getDirectCallee();
  unsigned id = callee->getBuiltinID();
  const FunctionDecl *definition = callee->getDefinition();
  bool isUsers = (id == 0 || definition) &&
                 !module.isInSystemHeader((definition ? definition : callee)->getLocation());
  if (!callee->getIdentifier() || isUsers)
    return std::nullopt;
  StringRef name = callee->getName();
  name.consume_front("__builtin_");
  if (call->getType()->isVoidType())
    if (std::string message = describeFailure(call, name); !message.empty()) {
      builder.trap(message);
      return Value();
    }

  switch (id) {
  case 0:
    return std::nullopt;
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
    return emit(call->getArg(0), {});
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BI__builtin_unpredictable:
  case Builtin::BI__builtin_assume_aligned:
  case Builtin::BI__builtin_prefetch: {
    Value value = emitScalar(call->getArg(0));
    for (const Expr *hint : llvm::drop_begin(call->arguments()))
      emitIgnored(hint);
    return value;
  }
  case Builtin::BI__builtin_assume:
    return Value();
  case Builtin::BI__builtin_operator_new:
  case Builtin::BI__builtin_operator_delete:
    return refuse("a kernel cannot use 'new' or 'delete'", valueType(call));
  case Builtin::BIprintf:
  case Builtin::BI__builtin_printf:
    return emitPrint(call);
  case Builtin::BI__builtin_fpclassify:
    return emitClassification(call);
  default:
    break;
  }
  if (name.ends_with("_overflow"))
    return emitOverflow(name.contains("add")   ? Arithmetic::Add
                        : name.contains("sub") ? Arithmetic::Sub
                                               : Arithmetic::Mul,
                        call);
  if (name == "memcpy" || name == "memmove")
    return emitMemoryCopy(call, name == "memmove");
  if (name == "memset")
    return emitMemorySet(call);
  if (name == "memcmp")
    return emitMemoryCompare(call);
  if (std::optional<Value> value = emitMathCall(name, call))
    return value;
  if (std::optional<Value> value = emitComplexBuiltin(name, call, result))
    return value;
  if (Value constant = fold(call))
    return constant;
  if (std::optional<Value> value = emitLibraryCall(name, call))
    return value;
  if (name == "strlen")
    return emitStringLength(call);
  if (id == Builtin::BI__builtin_constant_p)
    return builder.zero(valueType(call));
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Math
//===----------------------------------------------------------------------===//

/// Finds `name` with or without the suffix that gives its type: sinf, popcountll, bswap32.
static MathFunction findWithSuffix(StringRef name) {
  for (StringRef suffix : {"", "f", "l", "ll", "g", "s", "8", "16", "32", "64"})
    if (name.ends_with(suffix))
      if (MathFunction function = findMathFunction(name.drop_back(suffix.size())))
        return function;
  return nullptr;
}

std::optional<Value> FunctionEmitter::emitMathCall(StringRef name, const CallExpr *call) {
  MathFunction function = findWithSuffix(name);
  if (!function)
    return std::nullopt;
  SmallVector<Value> arguments = emitArguments(call);
  mlir::Type type = valueType(call);
  if (failed)
    return refuseNode(call, type);
  Value value = function(builder, arguments);
  if (!type)
    return Value();
  value = builder.convert(value, type, value.getType().isFloat() ? Sign::Signed : Sign::Unsigned);
  bool hasValueForZero = (name == "clzg" || name == "ctzg") && arguments.size() == 2;
  return hasValueForZero ? builder.select(builder.isNonZero(arguments[0]), value, arguments[1])
                         : value;
}

std::optional<Value> FunctionEmitter::emitLibraryCall(StringRef name, const CallExpr *call) {
  auto types = llvm::map_to_vector(call->arguments(), std::mem_fn(&Expr::getType));
  name.consume_back("f");
  const FunctionDecl *callee = module.findLibraryFunction(name, types);
  if (!callee)
    return std::nullopt;
  return callFunction(callee, emitArguments(call));
}

Value FunctionEmitter::emitClassification(const CallExpr *call) {
  // The results for NaN, infinite, normal, subnormal and zero, and then the number.
  SmallVector<Value> arguments = emitArguments(call);
  Value number = arguments.back();
  if (failed)
    return arguments.front();
  Value kind = builder.select(builder.isNonZero(number), arguments[3], arguments[4]);
  for (auto [index, test] : llvm::enumerate(std::array{"isnan", "isinf", "isnormal"}))
    kind = builder.select(findMathFunction(test)(builder, number), arguments[index], kind);
  return kind;
}

Value FunctionEmitter::emitOverflow(Arithmetic op, const CallExpr *call) {
  QualType type = call->getArg(2)->getType()->getPointeeType();
  auto emitOperand = [&](const Expr *operand) {
    QualType from = operand->getType();
    bool isSigned = signOf(from) == Sign::Signed, toSigned = signOf(type) == Sign::Signed;
    unsigned valueBits = ast.getIntWidth(from) - isSigned;
    if (Expr::EvalResult known;
        operand->EvaluateAsInt(known, ast) && !known.Val.getInt().isNegative()) {
      isSigned = false;
      valueBits = known.Val.getInt().getActiveBits();
    }
    if ((isSigned && !toSigned) || valueBits > ast.getIntWidth(type) - toSigned)
      refuse("in a kernel, the operands of an overflow builtin must fit in the result's type");
    return convert(emitScalar(operand), from, type);
  };
  Value lhs = emitOperand(call->getArg(0));
  Value rhs = emitOperand(call->getArg(1));
  auto [value, overflowed] = emitWithOverflow(builder, op, lhs, rhs, signOf(type));
  store(value, emitPointee(call->getArg(2)));
  return overflowed;
}

} // namespace dcc
