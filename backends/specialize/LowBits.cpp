#include "backends/specialize/LowBits.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "runtime/abi/cuda_abi.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using llvm::KnownBits;

namespace dcc::specialize {

static_assert(1 << LowBits::kBits == abi::kCudaVersionAlignment);

static KnownBits exactly(uint64_t value) {
  return KnownBits::makeConstant(APInt(LowBits::kBits, value, false, /*implicitTrunc=*/true));
}

void LowBits::assumeMultiple(Value value, uint64_t factor) {
  known.insert_or_assign(value, KnownBits::mul(KnownBits(kBits), exactly(factor)));
}

KnownBits LowBits::operator[](Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  KnownBits bits = op && !value.getType().isInteger(1) ? compute(op) : KnownBits(kBits);
  known.try_emplace(value, bits);
  return bits;
}

KnownBits LowBits::compute(Operation *op) {
  auto operand = [&](unsigned index) { return (*this)[op->getOperand(index)]; };
  APInt constant;
  if (matchPattern(op, m_ConstantInt(&constant)))
    return exactly(constant.getZExtValue());
  return TypeSwitch<Operation *, KnownBits>(op)
      .Case([](DataOp) { return exactly(0); })
      .Case([&](OffsetOp offset) {
        return KnownBits::add(operand(0), KnownBits::mul(operand(1), exactly(offset.getScale())));
      })
      .Case([&](arith::AddIOp) { return KnownBits::add(operand(0), operand(1)); })
      .Case([&](arith::SubIOp) { return KnownBits::sub(operand(0), operand(1)); })
      .Case([&](arith::MulIOp) { return KnownBits::mul(operand(0), operand(1)); })
      .Case([&](arith::AndIOp) { return operand(0) & operand(1); })
      .Case([&](arith::OrIOp) { return operand(0) | operand(1); })
      .Case([&](arith::ShLIOp shift) {
        if (!matchPattern(shift.getRhs(), m_ConstantInt(&constant)))
          return KnownBits(kBits);
        return KnownBits::mul(operand(0), exactly(uint64_t{1} << constant.getLimitedValue(kBits)));
      })
      .Case<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>([&](auto) { return operand(0); })
      .Default(KnownBits(kBits));
}

} // namespace dcc::specialize
