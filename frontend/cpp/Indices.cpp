#include "frontend/cpp/Indices.h"
#include "frontend/common/ThreadIndices.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/opencl/Call.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// Skips the conversions that keep the value of any index.
static const Expr *skipCasts(const Expr *expr) {
  for (;;) {
    const auto *conversion = dyn_cast<CastExpr>(expr = expr->IgnoreParens());
    const auto *type = conversion ? conversion->getType()->getAs<BuiltinType>() : nullptr;
    if (!type ||
        !llvm::is_contained({BuiltinType::Int, BuiltinType::UInt, BuiltinType::Long,
                             BuiltinType::ULong, BuiltinType::LongLong, BuiltinType::ULongLong},
                            type->getKind()))
      return expr;
    expr = conversion->getSubExpr();
  }
}

/// The axis, if `expr` is a member of the built-in variable `name`.
static std::optional<unsigned> matchMember(const Expr *expr, StringRef name) {
  const auto *member = dyn_cast<MemberExpr>(skipCasts(expr));
  const auto *base = member ? dyn_cast<DeclRefExpr>(member->getBase()->IgnoreParens()) : nullptr;
  const auto *field = base ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || !hasMark(base->getDecl(), "cuda::index") || base->getDecl()->getName() != name)
    return std::nullopt;
  return field->getFieldIndex();
}

static bool isBlockStart(const Expr *expr, unsigned axis) {
  const auto *product = dyn_cast<BinaryOperator>(skipCasts(expr));
  auto multiplies = [&](const Expr *index, const Expr *size) {
    return matchMember(index, "blockIdx") == axis && matchMember(size, "blockDim") == axis;
  };
  return product && product->getOpcode() == BO_Mul &&
         (multiplies(product->getLHS(), product->getRHS()) ||
          multiplies(product->getRHS(), product->getLHS()));
}

std::optional<unsigned> matchGlobalIndex(const Stmt *node) {
  if (const auto *call = dyn_cast<CallExpr>(node)) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || !isOpenClBuiltin(callee) || callee->getName() != "get_global_id")
      return std::nullopt;
    const auto *axis = dyn_cast<IntegerLiteral>(skipCasts(call->getArg(0)));
    return axis ? std::optional<unsigned>(axis->getValue().getLimitedValue(3)) : std::nullopt;
  }
  const auto *sum = dyn_cast<BinaryOperator>(node);
  if (!sum || sum->getOpcode() != BO_Add)
    return std::nullopt;
  for (auto [index, start] :
       {std::pair(sum->getLHS(), sum->getRHS()), {sum->getRHS(), sum->getLHS()}})
    if (std::optional<unsigned> axis = matchMember(index, "threadIdx");
        axis && isBlockStart(start, *axis))
      return axis;
  return std::nullopt;
}

Value emitWorkItemQuery(CodeBuilder &builder, StringRef name, unsigned axis) {
  if (name == "get_global_offset")
    return builder.zero(builder.getI32Type());
  if (name == "get_global_size") {
    Value blocks = findIndexFunction("grid_dim")(builder, axis);
    return builder.arithmetic(Arithmetic::Mul, blocks,
                              findIndexFunction("block_dim")(builder, axis), Sign::Signed);
  }
  IndexFunction query = findIndexFunction(llvm::StringSwitch<StringRef>(name)
                                              .Case("get_global_id", "thread_id")
                                              .Cases({"get_local_id", "threadIdx"}, "thread_idx")
                                              .Cases({"get_group_id", "blockIdx"}, "block_id")
                                              .Cases({"get_local_size", "blockDim"}, "block_dim")
                                              .Cases({"get_num_groups", "gridDim"}, "grid_dim")
                                              .Default(""));
  return query ? query(builder, axis) : Value();
}

SmallVector<Value, 3> emitIndexVariable(CodeBuilder &builder, const VarDecl *variable) {
  SmallVector<Value, 3> values;
  if (hasMark(variable, "cuda::index"))
    for (unsigned axis = 0; axis < 3; ++axis)
      if (Value value = emitWorkItemQuery(builder, variable->getName(), axis))
        values.push_back(value);
  return values;
}

} // namespace dcc
