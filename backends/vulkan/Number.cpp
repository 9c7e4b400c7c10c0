#include "backends/vulkan/Number.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace dcc::vulkan {

Number Number::constant(ImplicitLocOpBuilder &builder, Type type, long double value) {
  if (isa<FloatType>(type))
    return {builder, arith::ConstantOp::create(
                         builder, builder.getFloatAttr(type, static_cast<double>(value)))};
  uint64_t bits = value < 0 ? -static_cast<uint64_t>(-value) : static_cast<uint64_t>(value);
  return {builder, arith::ConstantIntOp::create(
                       builder, type, APInt(64, bits).trunc(type.getIntOrFloatBitWidth()))};
}

Number Number::like(const Number &other) const {
  return other.ssa ? other : constant(*builder, type(), other.literal);
}

Number Number::bits() const { return bitcast(builder->getIntegerType(width())); }

Number Number::bitcast(Type result) const {
  return result == type() ? *this : to<arith::BitcastOp>(result);
}

Number Number::resize(unsigned newWidth) const {
  if (newWidth == width())
    return *this;
  Type result = builder->getIntegerType(newWidth);
  return newWidth < width() ? to<arith::TruncIOp>(result) : to<arith::ExtUIOp>(result);
}

std::pair<Number, Number> Number::unify(const Number &x, const Number &y) {
  return x.ssa ? std::pair(x, x.like(y)) : std::pair(y.like(x), y);
}

template <class IntegerOp, class FloatOp>
Number Number::combine(const Number &x, const Number &y) {
  auto [lhs, rhs] = unify(x, y);
  if constexpr (!std::is_void_v<FloatOp>)
    if (isa<FloatType>(lhs.type()))
      return {*lhs.builder,
              FloatOp::create(*lhs.builder, lhs.ssa, rhs.ssa, arith::FastMathFlags::contract)};
  return lhs.template apply<IntegerOp>(rhs);
}

using namespace arith;

Number operator+(const Number &x, const Number &y) { return Number::combine<AddIOp, AddFOp>(x, y); }
Number operator-(const Number &x, const Number &y) { return Number::combine<SubIOp, SubFOp>(x, y); }
Number operator*(const Number &x, const Number &y) { return Number::combine<MulIOp, MulFOp>(x, y); }
Number operator/(const Number &x, const Number &y) {
  return Number::combine<DivUIOp, DivFOp>(x, y);
}
Number operator%(const Number &x, const Number &y) { return Number::combine<RemUIOp, void>(x, y); }
Number operator&(const Number &x, const Number &y) { return Number::combine<AndIOp, void>(x, y); }
Number operator|(const Number &x, const Number &y) { return Number::combine<OrIOp, void>(x, y); }
Number operator^(const Number &x, const Number &y) { return Number::combine<XOrIOp, void>(x, y); }
Number operator<<(const Number &x, const Number &y) { return Number::combine<ShLIOp, void>(x, y); }
Number operator>>(const Number &x, const Number &y) { return Number::combine<ShRUIOp, void>(x, y); }

Number Number::operator-() const { return isa<FloatType>(type()) ? apply<NegFOp>() : 0 - *this; }

static Number compare(const std::pair<Number, Number> &operands, CmpIPredicate forIntegers,
                      CmpFPredicate forFloats) {
  ImplicitLocOpBuilder &b = operands.first.getBuilder();
  Value lhs = operands.first.value(), rhs = operands.second.value();
  return {b, isa<FloatType>(lhs.getType()) ? b.createOrFold<CmpFOp>(forFloats, lhs, rhs)
                                           : b.createOrFold<CmpIOp>(forIntegers, lhs, rhs)};
}

Number operator==(const Number &x, const Number &y) {
  return compare(Number::unify(x, y), CmpIPredicate::eq, CmpFPredicate::OEQ);
}
Number operator!=(const Number &x, const Number &y) {
  return compare(Number::unify(x, y), CmpIPredicate::ne, CmpFPredicate::UNE);
}
Number operator<(const Number &x, const Number &y) {
  return compare(Number::unify(x, y), CmpIPredicate::slt, CmpFPredicate::OLT);
}
Number operator<=(const Number &x, const Number &y) {
  return compare(Number::unify(x, y), CmpIPredicate::sle, CmpFPredicate::OLE);
}

Number select(const Number &condition, const Number &ifTrue, const Number &ifFalse) {
  auto [x, y] = Number::unify(ifTrue, ifFalse);
  return {*x.builder, x.builder->createOrFold<SelectOp>(condition.ssa, x.ssa, y.ssa)};
}

SmallVector<Value> unwrap(ArrayRef<Number> numbers) {
  return llvm::map_to_vector(numbers, [](const Number &number) { return number.value(); });
}

Numbers wrap(ImplicitLocOpBuilder &b, ValueRange values) {
  return llvm::map_to_vector<2>(values, [&](Value value) { return Number(b, value); });
}

Numbers branch(const Number &condition, function_ref<Numbers()> ifTrue,
               function_ref<Numbers()> ifFalse) {
  ImplicitLocOpBuilder &b = condition.getBuilder();
  auto side = [&](function_ref<Numbers()> body) {
    return [&b, body](OpBuilder &, Location) { scf::YieldOp::create(b, unwrap(body())); };
  };
  return wrap(b, scf::IfOp::create(b, condition.value(), side(ifTrue), side(ifFalse)).getResults());
}

Numbers repeat(const Numbers &initial, function_ref<Numbers(const Numbers &)> step) {
  ImplicitLocOpBuilder &b = initial.front().getBuilder();
  SmallVector<Value> values = unwrap(initial);
  auto loop = scf::WhileOp::create(
      b, TypeRange(ValueRange(values)), values,
      [&](OpBuilder &, Location, ValueRange state) {
        SmallVector<Value> next = unwrap(step(wrap(b, state)));
        Value again = next.pop_back_val();
        scf::ConditionOp::create(b, again, next);
      },
      [&](OpBuilder &, Location, ValueRange state) { scf::YieldOp::create(b, state); });
  return wrap(b, loop.getResults());
}

} // namespace dcc::vulkan
