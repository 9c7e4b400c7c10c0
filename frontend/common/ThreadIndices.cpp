#include "frontend/common/ThreadIndices.h"
#include "dialects/dotcompute/Ops.h"
#include "llvm/ADT/StringSwitch.h"

namespace dcc {

template <class Op>
static mlir::Value index(CodeBuilder &builder, unsigned axis) {
  return Op::create(builder, static_cast<Axis>(axis));
}

IndexFunction findIndexFunction(llvm::StringRef name) {
  return llvm::StringSwitch<IndexFunction>(name)
      .Case("thread_id", index<ThreadIdOp>)
      .Case("thread_idx", index<ThreadIdxOp>)
      .Case("block_id", index<BlockIdOp>)
      .Case("block_dim", index<BlockDimOp>)
      .Case("grid_dim", index<GridDimOp>)
      .Default(nullptr);
}

} // namespace dcc
