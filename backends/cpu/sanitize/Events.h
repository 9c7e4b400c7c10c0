// Builds the events of one kernel.
#pragma once

#include "backends/common/ThreadBuilder.h"
#include "backends/cpu/sanitize/Table.h"

namespace dcc::sanitize {

/// A signed integer, as an `i64`.
mlir::Value widen(ThreadBuilder &b, mlir::Value value);

/// The thread's block; or its row of the launch, if the table's groups are not blocks.
mlir::Value getGroup(ThreadBuilder &b, const Table &table);

/// Adds `site` to the table, at the builder's location, and reports it. The columns are integers.
void addEvent(ThreadBuilder &b, Table &table, abi::Site site, mlir::ValueRange columns = {});

inline abi::Site makeSite(abi::Event event) {
  abi::Site site = {};
  site.event = event;
  return site;
}

/// Reports each barrier, and the end of the thread. The probes must still be there.
void addBarrierEvents(KernelOp kernel, Table &table);

} // namespace dcc::sanitize
