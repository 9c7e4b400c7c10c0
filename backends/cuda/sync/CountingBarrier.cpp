#include "backends/cuda/sync/CountingBarrier.h"

using namespace mlir;

namespace dcc::cuda {

enum Field : uint8_t { kWaiting, kLeft, kOpenings };

CountingBarrier::CountingBarrier(ThreadBuilder &b, Value word, Scope scope, Value members)
    : b(b), word(word), scope(scope), type(scope == Scope::Block ? b.getI32Type() : b.getI64Type()),
      fieldBits(scope == Scope::Block ? 11 : 24),
      members(scope == Scope::Block ? members : arith::ExtUIOp::create(b, type, members)) {}

Value CountingBarrier::getField(Value state, int field) {
  return b.bitAnd(b.shiftRight(state, field * fieldBits), (int64_t{1} << fieldBits) - 1);
}

Value CountingBarrier::count(int field) {
  Value one = b.constant(type, int64_t{1} << (field * fieldBits));
  Value state =
      b.add(AtomicOp::create(b, AtomicKind::Add, word, one, Order::AcquireRelease, scope), one);
  Value waiting = getField(state, kWaiting);
  b.when(b.equal(b.add(waiting, getField(state, kLeft)), members), [&] {
    Value opening = b.sub(b.constant(type, int64_t{1} << (kOpenings * fieldBits)), waiting);
    AtomicOp::create(b, AtomicKind::Add, word, opening, Order::Release, scope);
  });
  return state;
}

Value CountingBarrier::arriveAndWait() {
  Value state = count(kWaiting);
  Value openings = getField(state, kOpenings);
  b.repeatWhile([&] {
    Value now = LoadOp::create(b, type, word, Order::Acquire, scope);
    return b.equal(getField(now, kOpenings), openings);
  });
  return b.equal(getField(state, kWaiting), 1);
}

Value CountingBarrier::leave() { return b.equal(getField(count(kLeft), kLeft), members); }

} // namespace dcc::cuda
