#include "backends/cuda/sync/WarpOps.h"
#include "backends/common/Combine.h"
#include "backends/common/ThreadBuilder.h"
#include "backends/cuda/dialect/Ops.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace dcc::cuda {
namespace {

class WarpBuilder : ThreadBuilder {
public:
  WarpBuilder(Operation *op, Value mask)
      : ThreadBuilder(op), mask(mask), lane(LaneIdOp::create(*this)) {}

  Value lower(dcc::BallotOp op) { return BallotOp::create(*this, mask, op.getVote()); }

  Value lower(dcc::ShuffleOp op) {
    Value source = getSourceLane(*this, op.getKind(), lane, op.getOperand());
    Value bit = bitAnd(shiftRight(mask, bitAnd(source, kWarpSize - 1)), 1);
    Value exists = compare(Predicate::ult, source, kWarpSize);
    Value runs = bitAnd(exists, equal(bit, 1));
    return read(op.getValue(), select(runs, source, lane));
  }

  Value lower(WarpReduceOp op) {
    AtomicKind kind = getCombination(op.getKind());
    auto reduce = [&](auto step) {
      Value value = op.getValue();
      for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
        value = (this->*step)(kind, value, distance);
      return value;
    };
    return choose(
        equal(mask, kAllLanes), op.getType(), [&] { return reduce(&WarpBuilder::stepInWholeWarp); },
        [&] { return reduce(&WarpBuilder::stepWithGaps); });
  }

private:
  Value stepInWholeWarp(AtomicKind kind, Value value, int distance) {
    return combine(*this, kind, value, read(value, bitXor(lane, distance), i32(kAllLanes)));
  }

  /// Lanes a multiple of twice `distance` apart hold the same value by now, so any of them that
  /// runs can stand in for the partner.
  Value stepWithGaps(AtomicKind kind, Value value, int distance) {
    uint32_t alike = 0;
    for (int bit = 0; bit < kWarpSize; bit += 2 * distance)
      alike |= 1U << bit;
    Value first = bitAnd(bitXor(lane, distance), 2 * distance - 1);
    Value partners = bitAnd(mask, shiftLeft(i32(alike), first));
    Value alone = equal(partners, 0);
    Value theirs =
        read(value, select(alone, lane, math::CountTrailingZerosOp::create(*this, partners)));
    return select(alone, value, combine(*this, kind, value, theirs));
  }

  /// Moves a scalar of any type, a word at a time.
  Value read(Value value, Value source, Value among = {}) {
    constexpr int kWordBits = 32;
    Type type = value.getType();
    Type bits = getIntegerType(type.getIntOrFloatBitWidth());
    Value whole = createOrFold<arith::BitcastOp>(bits, value);
    Value result = constant(bits, 0);
    for (unsigned shift = 0; shift < bits.getIntOrFloatBitWidth(); shift += kWordBits) {
      Value word = ShuffleOp::create(*this, among ? among : mask,
                                     resize(shiftRight(whole, shift), getI32Type()), source);
      result = bitOr(result, shiftLeft(resize(word, bits), shift));
    }
    return createOrFold<arith::BitcastOp>(type, result);
  }

  Value resize(Value value, Type type) {
    return convertScalarToDtype(*this, getLoc(), value, type, /*isUnsignedCast=*/true);
  }

  Value mask;
  Value lane;
};

} // namespace

void lowerWarpOp(Operation *op, Value mask) {
  WarpBuilder builder(op, mask);
  Value result;
  if (auto shuffle = dyn_cast<dcc::ShuffleOp>(op))
    result = builder.lower(shuffle);
  else if (auto ballot = dyn_cast<dcc::BallotOp>(op))
    result = builder.lower(ballot);
  else
    result = builder.lower(cast<WarpReduceOp>(op));
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

bool dividesWarp(int64_t tileThreads) { return kWarpSize % tileThreads == 0; }

Value getTileMask(Operation *op, int64_t tileThreads) {
  ThreadBuilder b(op);
  Value lane = LaneIdOp::create(b);
  if (dividesWarp(tileThreads)) {
    Value first = b.bitAnd(lane, kWarpSize - tileThreads);
    return b.shiftLeft(b.i32((int64_t{1} << tileThreads) - 1), first);
  }
  // The tile may start in an earlier warp, and end in a later one.
  Value first = b.sub(lane, b.apply<arith::RemUIOp>(b.getThreadNumber(), tileThreads));
  Value below = b.apply<arith::MaxSIOp>(first, 0);
  Value above = b.apply<arith::MaxSIOp>(b.sub(b.i32(kWarpSize - tileThreads), first), 0);
  return b.bitAnd(b.shiftLeft(b.i32(kAllLanes), below), b.shiftRight(b.i32(kAllLanes), above));
}

} // namespace dcc::cuda
