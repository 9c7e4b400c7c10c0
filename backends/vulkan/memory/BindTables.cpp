#include "backends/vulkan/Passes.h"
#include "backends/vulkan/convert/Interface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace dcc::vulkan {
#define GEN_PASS_DEF_BINDTABLESPASS
#include "backends/vulkan/Passes.h.inc"

namespace {

/// Adds a parameter of `bytes` bytes, and returns its address.
Value addParameter(KernelOp kernel, int64_t bytes) {
  OpBuilder b = OpBuilder::atBlockBegin(&kernel.front());
  Type type = ArrayType::get(b.getContext(), bytes, b.getI8Type());
  // No parameter of the source can have this name.
  return AddressOp::create(b, kernel.getLoc(), kernel.appendParameter("dc::tables", type));
}

struct BindTablesPass final : impl::BindTablesPassBase<BindTablesPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelOp kernel = getOperation();
    SmallVector<TableOp> tables;
    SmallVector<int8_t> contents;
    DenseMap<Attribute, int64_t> starts;
    kernel.walk([&](TableOp table) {
      if (table.getBytes().size() <= maxInlineBytes)
        return;
      tables.push_back(table);
      if (!starts.try_emplace(table.getBytesAttr(), contents.size()).second)
        return;
      llvm::append_range(contents, table.getBytes());
      contents.resize(llvm::alignTo(contents.size(), sizeof(double)));
    });
    if (tables.empty())
      return;

    Value base = addParameter(kernel, contents.size());
    kernel->setAttr(kTablesAttr, DenseI8ArrayAttr::get(&getContext(), contents));
    for (TableOp table : tables) {
      ImplicitLocOpBuilder b(table.getLoc(), table);
      Value start =
          arith::ConstantIntOp::create(b, starts[table.getBytesAttr()] / sizeof(double), 32);
      table.replaceAllUsesWith(OffsetOp::create(b, base, start, sizeof(double)).getResult());
      table.erase();
    }
  }
};

} // namespace
} // namespace dcc::vulkan
