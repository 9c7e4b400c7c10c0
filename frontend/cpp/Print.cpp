// `printf`.
#include "dialects/dotcompute/Format.h"
#include "dialects/dotcompute/Ops.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "frontend/cpp/opencl/Vectors.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using mlir::Value;

namespace dcc {

Value FunctionEmitter::convertPrinted(Value value, QualType type, const Conversion &conversion) {
  mlir::Type printed = conversion.getType(&module.context);
  bool isString = type->isPointerType() && type->getPointeeType()->isCharType();
  if (conversion.isInteger()   ? !type->isIntegralOrEnumerationType()
      : conversion.kind == 's' ? !isString
                               : !type->isRealFloatingType())
    return refuse("'" + conversion.text + "' cannot print " + module.quote(type), printed);
  if (failed || isString)
    return value;
  if (!conversion.isInteger())
    return builder.convert(value, printed, Sign::Signed);
  value = builder.convert(value, builder.getIntegerType(conversion.getBits()), signOf(type));
  bool isSigned = conversion.kind == 'd' || conversion.kind == 'i';
  return builder.convert(value, printed, isSigned ? Sign::Signed : Sign::Unsigned);
}

/// Turns OpenCL's `%v2hld` into `%d,%d`.
static std::string expandVectors(StringRef format) {
  llvm::Regex vector("^(%[-+ #0-9.]*)v(2|3|4|8|16)(hh|hl|h|l)?([diouxXaAeEfFgG])");
  std::string expanded;
  while (!format.empty()) {
    SmallVector<StringRef> parts;
    if (!format.starts_with("%") || !vector.match(format, &parts)) {
      size_t length = format.starts_with("%%") ? 2 : 1;
      expanded += format.take_front(length);
      format = format.drop_front(length);
      continue;
    }
    bool keepsLength = parts[3] != "hl" && StringRef("diouxX").contains(parts[4]);
    for (int left = std::stoi(parts[2].str()); left > 0; --left)
      expanded +=
          (parts[1] + (keepsLength ? parts[3] : "") + parts[4] + (left > 1 ? "," : "")).str();
    format = format.drop_front(parts[0].size());
  }
  return expanded;
}

Value FunctionEmitter::emitPrint(const CallExpr *call) {
  mlir::Type result = valueType(call);
  std::optional<std::string> format = call->getArg(0)->tryEvaluateString(ast);
  if (!format)
    return refuse("in a kernel, the format of 'printf' must be a constant string", result);
  if (module.isOpenCl)
    format = expandVectors(*format);
  llvm::Expected<SmallVector<Conversion>> conversions = parseFormat(*format);
  if (!conversions)
    return refuse(toString(conversions.takeError()), result);

  ArrayRef<const Expr *> rest = ArrayRef(call->getArgs(), call->getNumArgs()).drop_front();
  SmallVector<Value> values;
  const Expr *argument = nullptr;
  Lanes lanes;
  auto print = [&](const Conversion &conversion, StringRef text) {
    if (lanes.empty() && rest.empty()) {
      refuse("'printf' has no argument for '" + text + "'");
      return;
    }
    if (lanes.empty())
      lanes = VectorEmitter(*this).emit(argument = rest.consume_front());
    At at(*this, argument->getExprLoc());
    values.push_back(convertPrinted(lanes.front(), getLaneType(argument->getType()), conversion));
    lanes.erase(lanes.begin());
  };
  std::string portable;
  const char *copied = format->data();
  for (const Conversion &conversion : *conversions) {
    for (unsigned star = 0; star < conversion.stars; ++star)
      print({"*", "", 'd', 0}, conversion.text);
    print(conversion, conversion.text);
    portable.append(copied, conversion.length.begin()).append(conversion.getPortableLength());
    copied = conversion.length.end();
  }
  for (const Expr *unused : rest)
    emitIgnored(unused);
  if (!failed)
    PrintOp::create(builder, portable + copied, values);
  return builder.constant(result, module.isOpenCl ? 0 : std::ssize(values));
}

} // namespace dcc
