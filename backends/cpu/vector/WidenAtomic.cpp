#include "backends/common/Combine.h"
#include "backends/cpu/vector/Widen.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace dcc::cpu {

/// Builds `do { values = step(values) } while (again)`; `step` returns `again`, then the values.
static ResultRange buildDoWhile(LaneBuilder &b, ValueRange inits,
                                function_ref<SmallVector<Value>(ValueRange)> step) {
  auto before = [&](OpBuilder &, Location, ValueRange values) {
    SmallVector<Value> next = step(values);
    scf::ConditionOp::create(b, next.front(), ArrayRef(next).drop_front());
  };
  auto after = [&](OpBuilder &, Location, ValueRange values) { scf::YieldOp::create(b, values); };
  return scf::WhileOp::create(b, inits.getTypes(), inits, before, after).getResults();
}

namespace {

/// One value for each lane, in memory. Indexing a vector would spill all of it for each lane.
class LaneArray {
public:
  LaneArray(LaneBuilder &b, Type type)
      : b(b), type(type), size(sizeOf(type)),
        partType(b.getVectorType(type.isInteger(1) ? b.getI8Type() : type)),
        memory(SharedOp::create(b, size * b.width * b.partCount, size, StringAttr())) {}

  Value at(Value lane) { return OffsetOp::create(b, memory, lane, size); }
  Value load(Value lane) { return LoadOp::create(b, type, at(lane)); }

  void storeAll(const Parts &parts) {
    for (int64_t part : llvm::seq(b.partCount)) {
      Value vector =
          type.isInteger(1) ? arith::ExtUIOp::create(b, partType, parts[part]) : parts[part];
      LLVM::StoreOp::create(b, vector, atPart(part), size);
    }
  }

  Parts loadAll() {
    return b.forEachPart([&](int64_t part) -> Value {
      Value vector = LLVM::LoadOp::create(b, partType, atPart(part), size);
      return type.isInteger(1) ? arith::TruncIOp::create(b, b.getVectorType(type), vector) : vector;
    });
  }

private:
  Value atPart(int64_t part) {
    return b.toLlvmPointer(at(b.constant(b.getI64Type(), part * b.width)));
  }

  LaneBuilder &b;
  Type type;
  int64_t size;
  VectorType partType;
  Value memory;
};

} // namespace

void runLaneByLane(LaneBuilder &b, Operation *op) {
  SmallVector<std::optional<LaneArray>, 3> operands(op->getNumOperands());
  for (auto [operand, array] : llvm::zip_equal(op->getOperands(), operands))
    if (!b.variation[operand].isUniform())
      array.emplace(b, operand.getType()).storeAll(b.getParts(operand));
  std::optional<LaneArray> results;
  if (!op->use_empty())
    results.emplace(b, op->getResult(0).getType());

  Value running = b.getMaskBits();
  if (!running.getType().isInteger(64))
    running = arith::ExtUIOp::create(b, b.getI64Type(), running);
  buildDoWhile(b, running, [&](ValueRange values) {
    Value left = values.front();
    Value lane = LLVM::CountTrailingZerosOp::create(b, left, /*is_zero_poison=*/true);
    SmallVector<Value> scalars;
    for (auto [operand, array] : llvm::zip_equal(op->getOperands(), operands))
      scalars.push_back(array ? array->load(lane) : b.getFirst(operand));
    Operation *copy = b.clone(*op);
    copy->setOperands(scalars);
    if (results)
      StoreOp::create(b, copy->getResult(0), results->at(lane));
    Value below = arith::SubIOp::create(b, left, b.constant(left.getType(), 1));
    left = arith::AndIOp::create(b, left, below);
    Value more =
        arith::CmpIOp::create(b, arith::CmpIPredicate::ne, left, b.constant(left.getType(), 0));
    return SmallVector<Value>{more, left};
  });
  if (results)
    b.define(op->getResult(0), results->loadAll());
}

/// The lanes' operands in one vector, with `kind`'s identity in the idle ones.
static Value getOperands(LaneBuilder &b, AtomicOp op, AtomicKind kind) {
  Value identity = b.splat(getIdentity(b, kind, op.getType()));
  return b.concatenate(b.whereRunning(b.getParts(op.getValue()), identity));
}

static Value updateOnce(LaneBuilder &b, AtomicOp op, Value operand) {
  return AtomicOp::create(b, op.getKind(), b.getFirst(op.getAddress()), operand, op.getOrder(),
                          op.getScope());
}

/// Each lane's result is the old value, updated by the sum of the lanes before it.
static void addWithPrefixSum(LaneBuilder &b, AtomicOp op) {
  int64_t lanes = b.width * b.partCount;
  Value own = getOperands(b, op, AtomicKind::Add);
  Value zero = b.constant(own.getType(), 0);
  Value sums = own;
  for (int64_t distance = 1; distance < lanes; distance *= 2) {
    auto shifted = llvm::to_vector(llvm::seq(lanes - distance, 2 * lanes - distance));
    sums = arith::AddIOp::create(b, sums, vector::ShuffleOp::create(b, zero, sums, shifted));
  }
  Value old = updateOnce(b, op, vector::ExtractOp::create(b, sums, lanes - 1));
  Value olds = vector::BroadcastOp::create(b, own.getType(), old);
  b.define(op, b.split(combine(b, op.getKind(), olds, arith::SubIOp::create(b, sums, own))));
}

/// Adds lane after lane, so the rounding is that of some order of the threads.
static void addFloatsInOrder(LaneBuilder &b, AtomicOp op) {
  Value terms = getOperands(b, op, AtomicKind::Add);
  Value address = b.getFirst(op.getAddress());
  Value initial = LoadOp::create(b, op.getType(), address, Order::Relaxed, op.getScope());
  Type bits = b.getIntegerType(op.getType().getIntOrFloatBitWidth());
  buildDoWhile(b, initial, [&](ValueRange values) {
    Value old = values.front();
    Value sum = vector::ReductionOp::create(b, vector::CombiningKind::ADD, terms, old);
    Value seen = CompareExchangeOp::create(b, address, old, sum, op.getOrder(), op.getScope());
    Value seenBits = arith::BitcastOp::create(b, bits, seen);
    Value changed = arith::CmpIOp::create(b, arith::CmpIPredicate::ne, seenBits,
                                          arith::BitcastOp::create(b, bits, old));
    return SmallVector<Value>{changed, seen};
  });
}

/// Makes one update for all the lanes of an atomic on a single address, if that can be done.
static bool combineLanes(LaneBuilder &b, AtomicOp op) {
  AtomicKind kind = op.getKind();
  bool sums = kind == AtomicKind::Add || kind == AtomicKind::Sub;
  if (sums && isa<FloatType>(op.getType())) {
    if (kind == AtomicKind::Sub || !op->use_empty())
      return false;
    addFloatsInOrder(b, op);
  } else if (op->use_empty() && kind != AtomicKind::Exchange) {
    AtomicKind across = sums ? AtomicKind::Add : kind;
    updateOnce(b, op, reduceAsTree(b, across, getOperands(b, op, across)));
  } else if (sums) {
    addWithPrefixSum(b, op);
  } else {
    return false;
  }
  return true;
}

void widenAtomic(LaneBuilder &b, Operation *op) {
  auto update = dyn_cast<AtomicOp>(op);
  bool oneAddress = b.variation[getAtomicAddress(op)].isUniform();
  if (oneAddress && isa<LoadOp>(op))
    b.define(op->getResult(0), Parts(b.partCount, b.splat(copyForFirstLane(b, op)->getResult(0))));
  else if (!oneAddress || !update || !combineLanes(b, update))
    runLaneByLane(b, op);
}

} // namespace dcc::cpu
