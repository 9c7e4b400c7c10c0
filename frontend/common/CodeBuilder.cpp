#include "frontend/common/CodeBuilder.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace dcc {

void CodeBuilder::loadDialects(MLIRContext &context) {
  context.loadDialect<DCDialect, arith::ArithDialect, func::FuncDialect, math::MathDialect,
                      scf::SCFDialect, ub::UBDialect>();
}

Type CodeBuilder::getPointerType() { return PointerType::get(getContext()); }

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

Value CodeBuilder::constant(Type type, int64_t value) {
  if (isa<FloatType>(type))
    return real(type, static_cast<double>(value));
  APInt bits = APInt(64, value).trunc(type.getIntOrFloatBitWidth());
  return arith::ConstantOp::create(*this, getIntegerAttr(type, bits));
}

Value CodeBuilder::real(Type type, double value) {
  return arith::ConstantOp::create(*this, getFloatAttr(type, value));
}

Value CodeBuilder::real(Type type, const APFloat &value) {
  return arith::ConstantOp::create(*this, getFloatAttr(type, value));
}

Value CodeBuilder::zero(Type type) {
  return isa<PointerType>(type) ? NullOp::create(*this, type) : constant(type, 0);
}

Value CodeBuilder::poison(Type type) { return ub::PoisonOp::create(*this, type); }

template <class Op, class... Extra>
static Value binary(CodeBuilder &builder, Value lhs, Value rhs, Extra... extra) {
  return Op::create(builder, lhs, rhs, extra...);
}

static Value floatArithmetic(CodeBuilder &builder, Arithmetic op, Value lhs, Value rhs) {
  switch (op) {
  case Arithmetic::Add:
    return binary<arith::AddFOp>(builder, lhs, rhs);
  case Arithmetic::Sub:
    return binary<arith::SubFOp>(builder, lhs, rhs);
  case Arithmetic::Mul:
    return binary<arith::MulFOp>(builder, lhs, rhs);
  case Arithmetic::Div:
    return binary<arith::DivFOp>(builder, lhs, rhs);
  case Arithmetic::Rem:
    return binary<arith::RemFOp>(builder, lhs, rhs);
  case Arithmetic::Min:
    return binary<arith::MinNumFOp>(builder, lhs, rhs);
  case Arithmetic::Max:
    return binary<arith::MaxNumFOp>(builder, lhs, rhs);
  default:
    llvm_unreachable("bitwise operations take integers");
  }
}

template <class SignedOp, class UnsignedOp>
static Value bySign(CodeBuilder &builder, Value lhs, Value rhs, Sign sign) {
  return sign == Sign::Signed ? binary<SignedOp>(builder, lhs, rhs)
                              : binary<UnsignedOp>(builder, lhs, rhs);
}

Value CodeBuilder::arithmetic(Arithmetic op, Value lhs, Value rhs, Sign sign) {
  if (isa<FloatType>(lhs.getType()))
    return floatArithmetic(*this, op, lhs, rhs);
  auto overflow =
      sign == Sign::Signed ? arith::IntegerOverflowFlags::nsw : arith::IntegerOverflowFlags::none;
  switch (op) {
  case Arithmetic::Add:
    return binary<arith::AddIOp>(*this, lhs, rhs, overflow);
  case Arithmetic::Sub:
    return binary<arith::SubIOp>(*this, lhs, rhs, overflow);
  case Arithmetic::Mul:
    return binary<arith::MulIOp>(*this, lhs, rhs, overflow);
  case Arithmetic::Div:
    return bySign<arith::DivSIOp, arith::DivUIOp>(*this, lhs, rhs, sign);
  case Arithmetic::Rem:
    return bySign<arith::RemSIOp, arith::RemUIOp>(*this, lhs, rhs, sign);
  case Arithmetic::And:
    return binary<arith::AndIOp>(*this, lhs, rhs);
  case Arithmetic::Or:
    return binary<arith::OrIOp>(*this, lhs, rhs);
  case Arithmetic::Xor:
    return binary<arith::XOrIOp>(*this, lhs, rhs);
  case Arithmetic::Shl:
    return binary<arith::ShLIOp>(*this, lhs, rhs);
  case Arithmetic::Shr:
    return bySign<arith::ShRSIOp, arith::ShRUIOp>(*this, lhs, rhs, sign);
  case Arithmetic::Min:
    return bySign<arith::MinSIOp, arith::MinUIOp>(*this, lhs, rhs, sign);
  case Arithmetic::Max:
    return bySign<arith::MaxSIOp, arith::MaxUIOp>(*this, lhs, rhs, sign);
  }
  llvm_unreachable("every operation is handled");
}

Value CodeBuilder::arithmetic(Arithmetic op, Value lhs, int64_t rhs, Sign sign) {
  return arithmetic(op, lhs, constant(lhs.getType(), rhs), sign);
}

Value CodeBuilder::negate(Value value, Sign sign) {
  if (isa<FloatType>(value.getType()))
    return arith::NegFOp::create(*this, value);
  return arithmetic(Arithmetic::Sub, zero(value.getType()), value, sign);
}

Value CodeBuilder::compare(Relation relation, Value lhs, Value rhs, Sign sign) {
  using enum arith::CmpFPredicate;
  using enum arith::CmpIPredicate;
  static constexpr std::array kFloat{OEQ, UNE, OLT, OLE, OGT, OGE};
  static constexpr std::array kSigned{eq, ne, slt, sle, sgt, sge};
  static constexpr std::array kUnsigned{eq, ne, ult, ule, ugt, uge};
  auto index = static_cast<size_t>(relation);
  if (isa<PointerType>(lhs.getType())) {
    Value bytes = distance(lhs, rhs);
    return compare(relation, bytes, zero(bytes.getType()));
  }
  if (isa<FloatType>(lhs.getType()))
    return arith::CmpFOp::create(*this, kFloat[index], lhs, rhs);
  return arith::CmpIOp::create(*this, (sign == Sign::Signed ? kSigned : kUnsigned)[index], lhs,
                               rhs);
}

Value CodeBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  return arith::SelectOp::create(*this, condition, ifTrue, ifFalse);
}

template <class Op>
static Value castTo(CodeBuilder &builder, Type type, Value value) {
  return Op::create(builder, type, value);
}

Value CodeBuilder::convert(Value value, Type type, Sign sign) {
  if (value.getType() == type)
    return value;
  bool fromFloat = isa<FloatType>(value.getType()), toFloat = isa<FloatType>(type);
  bool widens = type.getIntOrFloatBitWidth() > value.getType().getIntOrFloatBitWidth();
  bool isSigned = sign == Sign::Signed;
  if (fromFloat && toFloat)
    return widens ? castTo<arith::ExtFOp>(*this, type, value)
                  : castTo<arith::TruncFOp>(*this, type, value);
  if (fromFloat)
    return isSigned ? castTo<arith::FPToSIOp>(*this, type, value)
                    : castTo<arith::FPToUIOp>(*this, type, value);
  if (toFloat)
    return isSigned ? castTo<arith::SIToFPOp>(*this, type, value)
                    : castTo<arith::UIToFPOp>(*this, type, value);
  if (!widens)
    return castTo<arith::TruncIOp>(*this, type, value);
  return isSigned ? castTo<arith::ExtSIOp>(*this, type, value)
                  : castTo<arith::ExtUIOp>(*this, type, value);
}

Value CodeBuilder::bitcast(Value value, Type type) {
  return value.getType() == type ? value : arith::BitcastOp::create(*this, type, value);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Value CodeBuilder::local(int64_t size, int64_t alignment, StringRef variable) {
  return LocalOp::create(*this, getPointerType(), size, alignment,
                         variable.empty() ? StringAttr() : getStringAttr(variable));
}

Value CodeBuilder::table(ArrayRef<int8_t> bytes, int64_t alignment) {
  return TableOp::create(*this, getPointerType(), bytes, alignment);
}

Value CodeBuilder::offset(Value base, int64_t bytes) {
  if (bytes == 0)
    return base;
  return element(base, constant(getIntegerType(llvm::isInt<32>(bytes) ? 32 : 64), bytes), 1);
}

Value CodeBuilder::element(Value base, Value index, int64_t elementSize) {
  return OffsetOp::create(*this, getPointerType(), base, index, elementSize);
}

Value CodeBuilder::distance(Value lhs, Value rhs) {
  return DistanceOp::create(*this, getI64Type(), lhs, rhs);
}

Value CodeBuilder::load(Type type, Value address) { return LoadOp::create(*this, type, address); }

void CodeBuilder::store(Value value, Value address) { StoreOp::create(*this, value, address); }

Value CodeBuilder::loadRelaxed(Type type, Value address) {
  return LoadOp::create(*this, type, address, getAttr<OrderAttr>(Order::Relaxed),
                        getAttr<ScopeAttr>(Scope::Grid));
}

void CodeBuilder::storeRelaxed(Value value, Value address) {
  StoreOp::create(*this, value, address, getAttr<OrderAttr>(Order::Relaxed),
                  getAttr<ScopeAttr>(Scope::Grid));
}

Value CodeBuilder::loadPieces(Type type, Value address, int64_t bytes, int64_t pieceSize) {
  Type pieceType = getIntegerType(8 * pieceSize);
  Value whole = convert(load(pieceType, address), type);
  for (int64_t at = pieceSize; at < bytes; at += pieceSize) {
    Value piece = convert(load(pieceType, offset(address, at)), type);
    whole = arithmetic(Arithmetic::Or, whole, arithmetic(Arithmetic::Shl, piece, 8 * at));
  }
  return whole;
}

void CodeBuilder::storePieces(Value value, Value address, int64_t bytes, int64_t pieceSize) {
  for (int64_t at = 0; at < bytes; at += pieceSize) {
    Value rest = at == 0 ? value : arithmetic(Arithmetic::Shr, value, 8 * at);
    Value piece = convert(rest, getIntegerType(8 * pieceSize));
    store(piece, offset(address, at));
  }
}

void CodeBuilder::trap(StringRef message) { TrapOp::create(*this, message); }

//===----------------------------------------------------------------------===//
// Regions and functions
//===----------------------------------------------------------------------===//

/// One type or value, or none if it is null.
template <class T>
static SmallVector<T, 1> ifPresent(T item) {
  return SmallVector<T, 1>(item ? 1 : 0, item);
}

Value CodeBuilder::choose(Type type, Value condition, function_ref<Value()> ifTrue,
                          function_ref<Value()> ifFalse) {
  auto op = scf::IfOp::create(*this, TypeRange(ifPresent(type)), condition);
  InsertionGuard guard(*this);
  for (auto [region, body] :
       {std::pair(&op.getThenRegion(), ifTrue), {&op.getElseRegion(), ifFalse}}) {
    if (!body)
      continue;
    createBlock(region);
    Value result = body();
    scf::YieldOp::create(*this, ValueRange(ifPresent(type ? result : Value())));
  }
  return type ? op.getResult(0) : Value();
}

void CodeBuilder::when(Value condition, function_ref<void()> body) {
  auto yieldNothing = [&] {
    body();
    return Value();
  };
  choose({}, condition, yieldNothing, nullptr);
}

void CodeBuilder::repeat(Value count, function_ref<void(Value)> body) {
  Value first = zero(count.getType());
  auto loop = scf::ForOp::create(*this, first, count, constant(count.getType(), 1));
  InsertionGuard guard(*this);
  loop.getBody()->clear();
  setInsertionPointToEnd(loop.getBody());
  body(loop.getInductionVar());
  scf::YieldOp::create(*this);
}

Operation *CodeBuilder::function(StringRef name, TypeRange parameters, Type result) {
  auto op = func::FuncOp::create(getLoc(), name, getFunctionType(parameters, ifPresent(result)));
  op.setPrivate();
  op.addEntryBlock();
  return op;
}

Value CodeBuilder::call(Operation *function, ValueRange arguments) {
  auto op = func::CallOp::create(*this, cast<func::FuncOp>(function), arguments);
  return op.getNumResults() ? op.getResult(0) : Value();
}

void CodeBuilder::finish(Value result) {
  if (isa<KernelOp>(getInsertionBlock()->getParentOp()))
    ReturnOp::create(*this);
  else
    func::ReturnOp::create(*this, ValueRange(ifPresent(result)));
}

} // namespace dcc
