#include "backends/cpu/sanitize/Bounds.h"
#include "backends/cpu/sanitize/Events.h"
#include "passes/analysis/Address.h"

using namespace mlir;
using Predicate = mlir::arith::CmpIPredicate;

namespace dcc::sanitize {

static constexpr int64_t kFields = 3;

static Value i64(ThreadBuilder &b, int64_t value) { return b.constant(b.getI64Type(), value); }

static int64_t getElementBytes(DataOp data) {
  return sizeOf(data.getSpan().getType().getElement());
}

/// Frontends keep pointers nowhere else; handwritten IR might.
static bool isInLocal(Value address) {
  return llvm::all_of(getRoots(address), [](Value root) {
    return !isRoot(root) || isa<LocalOp, NullOp>(root.getDefiningOp());
  });
}

static Bounds loadBounds(ThreadBuilder &b, ArrayRef<Value> addresses) {
  Bounds bounds;
  for (auto [field, address] : llvm::zip_equal(bounds.fields(), addresses))
    *field = LoadOp::create(b, b.getI64Type(), address);
  return bounds;
}

static void storeBounds(ThreadBuilder &b, Bounds bounds, ArrayRef<Value> addresses) {
  for (auto [field, address] : llvm::zip_equal(bounds.fields(), addresses))
    StoreOp::create(b, *field, address);
}

BoundsTracker::BoundsTracker(KernelOp kernel, const Table &table) : table(table) {
  SmallVector<StoreOp> stores;
  kernel.walk([&](Operation *op) {
    if (auto local = dyn_cast<LocalOp>(op))
      locals.push_back(local);
    else if (auto store = dyn_cast<StoreOp>(op);
             store && isa<PointerType>(store.getValue().getType()) && isInLocal(store.getAddress()))
      stores.push_back(store);
  });
  for (StoreOp store : stores) {
    ThreadBuilder b(store);
    Bounds bounds = get(b, store.getValue());
    storeBounds(b, bounds, getFieldsBeside(b, store.getAddress()));
  }
}

SmallVector<Value, 3> BoundsTracker::getFieldsBeside(ThreadBuilder &b, Value address) {
  noteHolders(address);
  Value size = get(b, address).rootBytes;
  SmallVector<Value, 3> fields;
  for (int64_t copy = 1; copy <= kFields; ++copy)
    fields.push_back(OffsetOp::create(b, address, size, copy));
  return fields;
}

void BoundsTracker::noteHolders(Value address) {
  if (hasKnownRoots(address))
    holders.insert_range(getRoots(address));
  else
    for (LocalOp local : locals)
      holders.insert(local);
}

void BoundsTracker::growLocals() {
  for (LocalOp local : locals)
    if (holders.contains(local))
      local.setSize(local.getSize() * (1 + kFields));
}

Bounds BoundsTracker::get(ThreadBuilder &b, Value pointer) {
  AddressForm form = AddressForm::of(pointer);
  Bounds bounds = isRoot(form.base) ? ofRoot(b, form.base) : ofDefinition(form.base);
  bounds.offset = b.add(bounds.offset, form.bytes);
  for (auto [index, scale] : form.terms)
    bounds.offset = b.add(bounds.offset, b.mul(widen(b, index), scale));
  return bounds;
}

Bounds BoundsTracker::ofRoot(ThreadBuilder &b, Value root) const {
  Value size;
  if (auto data = root.getDefiningOp<DataOp>())
    size = b.mul(widen(b, SizeOp::create(b, data.getSpan())), getElementBytes(data));
  else if (auto dynamic = root.getDefiningOp<DynamicSharedOp>())
    size = widen(b, dynamic.getSize());
  else
    size = i64(b, getFixedSize(root).value_or(0));
  return {i64(b, table.getRootNumber(root)), i64(b, 0), size};
}

Bounds BoundsTracker::ofDefinition(Value pointer) {
  if (auto known = defined.find(pointer); known != defined.end())
    return known->second;
  ThreadBuilder b(pointer.getLoc(), pointer.getContext());
  b.setInsertionPointAfterValue(pointer);
  Bounds bounds;
  if (auto select = pointer.getDefiningOp<arith::SelectOp>()) {
    bounds = get(b, select.getTrueValue());
    Bounds otherwise = get(b, select.getFalseValue());
    for (auto [field, other] : llvm::zip_equal(bounds.fields(), otherwise.fields()))
      *field = b.select(select.getCondition(), *field, *other);
  } else if (auto load = pointer.getDefiningOp<LoadOp>()) {
    constexpr int64_t kUnbounded = int64_t{1} << 62;
    bounds = isInLocal(load.getAddress())
                 ? loadBounds(b, getFieldsBeside(b, load.getAddress()))
                 : Bounds{i64(b, 0), i64(b, kUnbounded / 2), i64(b, kUnbounded)};
  } else if (!getSources(pointer).empty()) {
    return ofEdges(b, pointer);
  } else {
    bounds = ofRoot(b, pointer);
  }
  return defined[pointer] = bounds;
}

/// The ops that pass on `getSources(pointer)`, for a value of a branch or a loop.
static SmallVector<Operation *, 2> getSenders(Value pointer, Operation *owner) {
  if (auto branch = dyn_cast<scf::IfOp>(owner))
    return {branch.thenYield(), branch.elseYield()};
  auto loop = cast<scf::WhileOp>(owner);
  if (pointer.getParentBlock() == loop.getBeforeBody())
    return {loop, loop.getYieldOp()};
  return {loop.getConditionOp()};
}

Bounds BoundsTracker::ofEdges(ThreadBuilder &b, Value pointer) {
  Operation *owner =
      isa<OpResult>(pointer) ? pointer.getDefiningOp() : pointer.getParentBlock()->getParentOp();
  ThreadBuilder outside(owner);
  SmallVector<Value, 3> slots(kFields);
  for (Value &slot : slots)
    slot = LocalOp::create(outside, sizeof(int64_t), sizeof(int64_t), StringAttr());
  // A loop's sources lead back here.
  Bounds bounds = defined[pointer] = loadBounds(b, slots);
  for (auto [sender, source] : llvm::zip_equal(getSenders(pointer, owner), getSources(pointer))) {
    ThreadBuilder before(sender);
    storeBounds(before, get(before, source), slots);
  }
  return bounds;
}

/// The number of indices for which `root[index]` is inside, if that is all there is to `form`.
static Value countIndices(ThreadBuilder &b, const AddressForm &form, int64_t bytes) {
  if (form.terms.size() != 1 || !form.terms[0].index.getType().isInteger(32))
    return {};
  int64_t scale = form.terms[0].scale;
  if (form.bytes < 0 || form.bytes + bytes > scale)
    return {};
  if (auto data = form.base.getDefiningOp<DataOp>(); data && getElementBytes(data) == scale)
    return SizeOp::create(b, data.getSpan());
  std::optional<int64_t> size = getFixedSize(form.base);
  return size && *size % scale == 0 ? b.i32(*size / scale) : Value();
}

Value BoundsTracker::isOutside(ThreadBuilder &b, Value pointer, int64_t bytes) {
  // The usual case keeps to 32 bits, which halves the vectors.
  AddressForm form = AddressForm::of(pointer);
  if (Value count = countIndices(b, form, bytes))
    return b.compare(Predicate::uge, form.terms[0].index, count);
  Bounds bounds = get(b, pointer);
  Value end = b.apply<arith::MaxSIOp>(b.sub(bounds.rootBytes, bytes - 1), 0);
  return b.compare(Predicate::uge, bounds.offset, end);
}

} // namespace dcc::sanitize
