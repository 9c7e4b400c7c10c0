#include "backends/cpu/vector/Widen.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/IR/IRMapping.h"
#include "passes/analysis/Speculation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::cpu {

Operation *copyForFirstLane(LaneBuilder &b, Operation *op) {
  Operation *copy = b.clone(*op);
  for (OpOperand &operand : copy->getOpOperands())
    operand.set(b.getFirst(operand.get()));
  return copy;
}

static Operation *copyForPart(LaneBuilder &b, Operation *op, int64_t part) {
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value v) { return b.getPart(v, part); });
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  for (Value result : copy->getResults())
    result.setType(b.getVectorType(result.getType()));
  return copy;
}

static void widenElementwise(LaneBuilder &b, Operation *op) {
  SmallVector<Parts, 1> results(op->getNumResults());
  for (int64_t part : llvm::seq(b.partCount))
    for (auto [parts, result] : llvm::zip_equal(results, copyForPart(b, op, part)->getResults()))
      parts.push_back(result);
  for (auto [original, parts] : llvm::zip_equal(op->getResults(), results))
    b.define(original, parts);
}

/// A double holds the quotient of two 32-bit integers closely enough to truncate it exactly.
static Value divideAsDoubles(LaneBuilder &b, Value dividend, Value divisor, bool isSigned) {
  Type doubles = b.getVectorType(b.getF64Type());
  auto convert = [&](Value value) -> Value {
    if (isSigned)
      return arith::SIToFPOp::create(b, doubles, value);
    return arith::UIToFPOp::create(b, doubles, value);
  };
  Value numerator = convert(dividend);
  Value quotient = arith::DivFOp::create(b, numerator, convert(divisor));
  if (isSigned)
    return arith::FPToSIOp::create(b, dividend.getType(), quotient);
  return arith::FPToUIOp::create(b, dividend.getType(), quotient);
}

static Value widenDivision(LaneBuilder &b, Operation *op, int64_t part) {
  Value divisor = b.getPart(op->getOperand(1), part);
  if (sizeOf(op->getResult(0).getType()) > 4) {
    // The processor divides lane by lane, and would fault in an idle one.
    if (Value mask = b.getMask(part))
      divisor = b.select(mask, divisor, b.constant(divisor.getType(), 1));
    Operation *copy = copyForPart(b, op, part);
    copy->setOperand(1, divisor);
    return copy->getResult(0);
  }
  Value dividend = b.getPart(op->getOperand(0), part);
  Value quotient = divideAsDoubles(b, dividend, divisor, isa<arith::DivSIOp, arith::RemSIOp>(op));
  if (isa<arith::DivSIOp, arith::DivUIOp>(op))
    return quotient;
  return arith::SubIOp::create(b, dividend, arith::MulIOp::create(b, quotient, divisor));
}

static Value widenOffset(LaneBuilder &b, OffsetOp op, int64_t part) {
  Value base = b.getPart(op.getBase(), part);
  Value index = b.getPart(op.getIndex(), part);
  if (index.getType() != base.getType())
    index = arith::ExtSIOp::create(b, base.getType(), index);
  Value scale = b.constant(base.getType(), static_cast<int64_t>(op.getScale()));
  return arith::AddIOp::create(b, base, arith::MulIOp::create(b, index, scale));
}

void widenArithmetic(LaneBuilder &b, Operation *op) {
  Value result = op->getResult(0);
  Variation how = b.variation[result];
  if (isa<LaneIndexOp, GuessStrideOp>(op) && how.isAffine())
    return b.define(result, b.getFirst(op->getOperand(0)));
  if (how.isAffine()) {
    Operation *copy = copyForFirstLane(b, op);
    if (!llvm::all_of(op->getOperands(), [&](Value v) { return b.variation[v].isUniform(); }))
      dropOverflowFlags(copy);
    for (auto [original, value] : llvm::zip_equal(op->getResults(), copy->getResults()))
      b.define(original, value);
    return;
  }
  if (!isUnsafeDivision(op) && !isa<OffsetOp, DistanceOp, GuessStrideOp>(op))
    return widenElementwise(b, op);
  b.define(result, b.forEachPart([&](int64_t part) {
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](OffsetOp offset) { return widenOffset(b, offset, part); })
        .Case([&](GuessStrideOp guess) { return b.getPart(guess.getValue(), part); })
        .Case([&](DistanceOp distance) {
          Value lhs = b.getPart(distance.getLhs(), part);
          return arith::SubIOp::create(b, lhs, b.getPart(distance.getRhs(), part));
        })
        .Default([&](Operation *) { return widenDivision(b, op, part); });
  }));
}

} // namespace dcc::cpu
