// Makes facts, most of whose attributes are optional, to be filled in one by one.
#pragma once

#include "dialects/source/Ops.h"
#include "mlir/IR/Builders.h"

namespace dcc::source {

class Builder : public mlir::OpBuilder {
public:
  using Range = RangeAttr;
  using OpBuilder::OpBuilder;

  /// With no attributes yet, and an empty block if it has a region.
  template <class Op>
  Op add(mlir::Location location) {
    mlir::OperationState state(location, Op::getOperationName());
    if constexpr (Op::template hasTrait<mlir::OpTrait::SingleBlock>())
      state.addRegion()->emplaceBlock();
    return llvm::cast<Op>(create(state));
  }
};

} // namespace dcc::source
