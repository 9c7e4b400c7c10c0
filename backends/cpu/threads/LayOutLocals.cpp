#include "backends/cpu/Passes.h"
#include "backends/cpu/dialect/Ops.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_LAYOUTLOCALSPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// The copies of one local array. Each is cut into cells, and the lanes' cells alternate: byte `o`
/// of lane `l` is at `(o / cell * lanes + l) * cell + o % cell` in its group's part.
class Layout {
public:
  Layout(LocalOp local, LanesOp lanes, int64_t cell)
      : cell(cell), laneCount(lanes.getLanes()),
        groupBytes(llvm::alignToPowerOf2(local.getSize(), local.getAlignment())),
        outlivesGroup(!lanes->isAncestor(local)) {
    groupBytes = llvm::divideCeilSigned(groupBytes, cell) * cell * laneCount;
    OpBuilder builder(local);
    storage = SharedOp::create(builder, local.getLoc(),
                               groupBytes * (outlivesGroup ? lanes.getGroups() : 1),
                               local.getAlignment(), local.getVariableAttr());
  }

  /// The address of this lane's first cell.
  Value getStart(ImplicitLocOpBuilder &b, Operation *user) const {
    Value start = storage;
    if (outlivesGroup)
      start = OffsetOp::create(b, start, user->getParentOfType<LanesOp>().getGroup(), groupBytes);
    return OffsetOp::create(b, start, LaneIndexOp::create(b, constant(b, 0)), cell);
  }

  void redirect(const Access &access) const {
    Operation *user = access.address->getOwner();
    ImplicitLocOpBuilder b(user->getLoc(), user);
    AddressForm form = AddressForm::of(access.address->get());
    Value address = getStart(b, user);
    // Whole cells move by a multiple of the lanes. The other terms are summed, then divided.
    Value rest = constant(b, form.bytes);
    for (auto [index, scale] : form.terms) {
      if (scale % cell == 0 && llvm::isInt<32>(scale * laneCount)) {
        address = OffsetOp::create(b, address, index, scale * laneCount);
        continue;
      }
      Value narrow =
          index.getType().isInteger(32) ? index : arith::TruncIOp::create(b, b.getI32Type(), index);
      rest = b.createOrFold<arith::AddIOp>(
          rest, b.createOrFold<arith::MulIOp>(narrow, constant(b, scale)));
    }
    Value cells = b.createOrFold<arith::ShRSIOp>(rest, constant(b, llvm::Log2_64(cell)));
    address = b.createOrFold<OffsetOp>(address, cells, cell * laneCount);
    if (sizeOf(access.type) != cell)
      address = b.createOrFold<OffsetOp>(
          address, b.createOrFold<arith::AndIOp>(rest, constant(b, cell - 1)), 1);
    access.address->set(address);
  }

private:
  static Value constant(ImplicitLocOpBuilder &b, int64_t value) {
    return arith::ConstantIntOp::create(b, static_cast<int32_t>(value), 32);
  }

  int64_t cell;
  int64_t laneCount;
  int64_t groupBytes;
  bool outlivesGroup;
  Value storage;
};

/// An access is aligned to its size, so none straddles a cell as large as the largest. If the
/// accesses are unknown, the whole array is one cell.
int64_t chooseCell(LocalOp local, const std::optional<SmallVector<Access>> &accesses) {
  if (!accesses)
    return static_cast<int64_t>(
        llvm::alignTo(std::max<uint64_t>(local.getSize(), 1), local.getAlignment()));
  int64_t cell = 1;
  for (const Access &access : *accesses)
    cell = std::max(cell, sizeOf(access.type));
  return cell;
}

LogicalResult layOut(LocalOp local) {
  if (!llvm::all_of(local->getUsers(),
                    [](Operation *op) { return op->getParentOfType<LanesOp>(); }))
    return emitError(local.getLoc(), "a local array is used outside 'dccpu.lanes'");
  auto lanes = (*local->user_begin())->getParentOfType<LanesOp>();

  std::optional<SmallVector<Access>> accesses;
  if (lanes.getLanes() > 1)
    accesses = getAccesses(local);
  Layout layout(local, lanes, chooseCell(local, accesses));
  if (accesses)
    for (const Access &access : *accesses)
      layout.redirect(access);
  for (OpOperand &use : llvm::make_early_inc_range(local->getUses())) {
    ImplicitLocOpBuilder b(local.getLoc(), use.getOwner());
    use.set(layout.getStart(b, use.getOwner()));
  }
  return success();
}

struct LayOutLocalsPass final : impl::LayOutLocalsPassBase<LayOutLocalsPass> {
  void runOnOperation() override {
    getOperation().walk([&](LocalOp local) {
      if (local->use_empty() || succeeded(layOut(local)))
        local.erase();
      else
        signalPassFailure();
    });
  }
};

} // namespace
} // namespace dcc::cpu
