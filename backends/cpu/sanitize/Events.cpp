#include "backends/cpu/sanitize/Events.h"

using namespace mlir;

namespace dcc::sanitize {

Value widen(ThreadBuilder &b, Value value) {
  return value.getType().isInteger(64) ? value
                                       : b.createOrFold<arith::ExtSIOp>(b.getI64Type(), value);
}

Value getGroup(ThreadBuilder &b, const Table &table) {
  if (!table.header.groupsAreBlocks) {
    Value height = BlockDimOp::create(b, Axis::Y);
    height = widen(b, b.mul(height, Value(GridDimOp::create(b, Axis::Y))));
    Value row = b.mul(height, widen(b, ThreadIdOp::create(b, Axis::Z)));
    return b.add(row, widen(b, ThreadIdOp::create(b, Axis::Y)));
  }
  Value block = widen(b, BlockIdOp::create(b, Axis::Z));
  for (Axis axis : {Axis::Y, Axis::X}) {
    block = b.mul(block, widen(b, GridDimOp::create(b, axis)));
    block = b.add(block, widen(b, BlockIdOp::create(b, axis)));
  }
  return block;
}

void addEvent(ThreadBuilder &b, Table &table, abi::Site site, ValueRange columns) {
  Value group = getGroup(b, table);
  Value thread =
      table.header.groupsAreBlocks ? b.getThreadNumber() : Value(ThreadIdOp::create(b, Axis::X));
  auto wide = llvm::map_to_vector(columns, [&](Value column) { return widen(b, column); });
  EventOp::create(b, table.addSite(site, b.getLoc()), thread, group, wide);
}

} // namespace dcc::sanitize
