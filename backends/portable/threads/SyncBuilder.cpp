#include "backends/portable/threads/SyncBuilder.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

namespace dcc::portable {

static constexpr int64_t kWordBytes = 4;

SyncBuilder SyncBuilder::atStart(Block &block) {
  SyncBuilder builder(block.getParentOp());
  builder.setInsertionPointToStart(&block);
  return builder;
}

SyncBuilder SyncBuilder::after(Operation *op) {
  SyncBuilder builder(op);
  builder.setInsertionPointAfter(op);
  return builder;
}

Value SyncBuilder::negate(Value condition) { return bitXor(condition, boolean(true)); }

Value SyncBuilder::both(Value first, Value second) { return select(first, second, boolean(false)); }

Value SyncBuilder::toBits(Value number) {
  return createOrFold<arith::BitcastOp>(getIntegerType(number.getType().getIntOrFloatBitWidth()),
                                        number);
}

Value SyncBuilder::resize(Value integer, unsigned bits) {
  return convertScalarToDtype(*this, getLoc(), integer, getIntegerType(bits),
                              /*isUnsignedCast=*/true);
}

Variable SyncBuilder::declare(Type type) {
  return {LocalOp::create(*this, sizeOf(type), sizeOf(type), StringAttr()), type};
}

Variable SyncBuilder::declare(Value initial) {
  Variable variable = declare(initial.getType());
  write(variable, initial);
  return variable;
}

Value SyncBuilder::read(Variable variable) {
  return LoadOp::create(*this, variable.type, variable.address);
}

void SyncBuilder::write(Variable variable, Value value) {
  StoreOp::create(*this, value, variable.address);
}

Value SyncBuilder::sharedWords(StringRef name, int64_t count) {
  return SharedOp::create(*this, count * kWordBytes, kWordBytes, getStringAttr(name));
}

Value SyncBuilder::wordAt(Value array, Value index) {
  return OffsetOp::create(*this, array, index, kWordBytes);
}

Value SyncBuilder::loadWord(Value address) { return LoadOp::create(*this, getI32Type(), address); }

Value SyncBuilder::loadContended(Value address) {
  return LoadOp::create(*this, getI32Type(), address, Order::Relaxed, Scope::Block);
}

void SyncBuilder::storeContended(Value address, Value value) {
  StoreOp::create(*this, value, address, Order::Relaxed, Scope::Block);
}

void SyncBuilder::blockBarrier() { BarrierOp::create(*this, getAttr<ScopeAttr>(Scope::Block)); }

} // namespace dcc::portable
