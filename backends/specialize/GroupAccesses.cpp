#include "backends/common/ThreadBuilder.h"
#include "backends/specialize/LowBits.h"
#include "backends/specialize/Passes.h"
#include "backends/specialize/Version.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::specialize {
#define GEN_PASS_DEF_GROUPACCESSESPASS
#include "backends/specialize/Passes.h.inc"

namespace {

void markAlignments(KernelOp kernel) {
  LowBits bits;
  kernel.walk([&](Operation *op) {
    if (!isa<LoadOp, StoreOp>(op))
      return;
    int64_t alignment = int64_t{1} << bits[getAccessedAddress(op)].countMinTrailingZeros();
    if (alignment > sizeOf(getAccessedType(op)))
      op->setAttr(kAlignmentAttr, Builder(op).getI64IntegerAttr(alignment));
  });
}

struct GroupAccessesPass final : impl::GroupAccessesPassBase<GroupAccessesPass> {
  void runOnOperation() override {
    if (Version::of(getOperation()))
      markAlignments(getOperation());
    getOperation().walk([&](Block *block) { group(*block); });
  }

  void group(Block &block) {
    // A bound keeps the pass linear in the kernel's length.
    constexpr size_t kMaxLeaders = 64;
    // Within this distance, two valid indices cannot differ by having wrapped.
    constexpr int64_t kMaxBytes = 4096;
    SmallVector<std::pair<AddressForm, Value>, 0> leaders;
    for (Operation &op : block) {
      if (!isa<LoadOp, StoreOp>(op))
        continue;
      OpOperand &address = op.getOpOperands().back();
      AddressForm form = AddressForm::expanded(address.get());
      if (form.terms.empty())
        continue;
      int64_t bytes = 0;
      auto *leader = llvm::find_if(leaders, [&](const auto &other) {
        bytes = form.bytesFrom(other.first).value_or(kMaxBytes);
        return std::abs(bytes) < kMaxBytes;
      });
      if (leader != leaders.end()) {
        ThreadBuilder b(&op);
        address.set(b.createOrFold<OffsetOp>(leader->second, b.i32(bytes), 1));
        ++grouped;
        continue;
      }
      if (leaders.size() == kMaxLeaders)
        leaders.erase(leaders.begin());
      leaders.emplace_back(std::move(form), address.get());
    }
  }
};

} // namespace
} // namespace dcc::specialize
