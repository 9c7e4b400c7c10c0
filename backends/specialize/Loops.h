// Counted loops, in the form that prepared kernels have.
#pragma once

#include "backends/common/ThreadBuilder.h"

namespace dcc::specialize {

/// Starts a loop with an unsigned counter, leaves `b` in its body, and returns the counter.
inline mlir::Value enterLoop(ThreadBuilder &b, mlir::Value begin, mlir::Value end,
                             mlir::Value step) {
  using namespace mlir;
  Type type = begin.getType();
  auto loop = scf::WhileOp::create(b, type, begin);
  Value tested = b.createBlock(&loop.getBefore(), {}, type, b.getLoc())->getArgument(0);
  scf::ConditionOp::create(b, b.compare(arith::CmpIPredicate::ult, tested, end), tested);
  Block *body = b.createBlock(&loop.getAfter(), {}, type, b.getLoc());
  scf::YieldOp::create(b, b.add(body->getArgument(0), step));
  b.setInsertionPointToStart(body);
  return body->getArgument(0);
}

} // namespace dcc::specialize
