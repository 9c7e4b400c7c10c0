#include "dialects/dotcompute/Ops.h"
#include "mlir/Transforms/InliningUtils.h"

#include "dialects/dotcompute/Dialect.cpp.inc"

using namespace mlir;

namespace dcc {
namespace {

/// Every op means the same in a helper as in the kernel that calls it.
struct Inliner final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const override { return true; }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override { return true; }
};

} // namespace

void DCDialect::initialize() {
  registerTypesAndAttributes();
  addOperations<
#define GET_OP_LIST
#include "dialects/dotcompute/Ops.cpp.inc"
      >();
  addInterfaces<Inliner>();
}

} // namespace dcc
