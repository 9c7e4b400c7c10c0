#include "backends/cpu/dialect/Ops.h"
#include "mlir/IR/Builders.h"
#include "runtime/abi/cpu_abi.h"

#include "backends/cpu/dialect/Dialect.cpp.inc"
#define GET_OP_CLASSES
#include "backends/cpu/dialect/Ops.cpp.inc"

using namespace mlir;

namespace dcc::cpu {

void CpuDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "backends/cpu/dialect/Ops.cpp.inc"
      >();
}

LogicalResult LanesOp::verify() {
  if (getLanes() > abi::kThreadGrain)
    return emitOpError("has at most ") << abi::kThreadGrain << " lanes, not " << getLanes();
  return success();
}

VariationAnalysis LanesOp::analyze() {
  return {getRegion(), [](Operation *op) -> std::optional<Variation> {
            if (isa<LaneIndexOp>(op))
              return Variation::index();
            if (auto guess = dyn_cast<GuessStrideOp>(op))
              return Variation::likely(guess.getStrideAttr().getInt());
            return VariationAnalysis::alongRow(op);
          }};
}

} // namespace dcc::cpu
