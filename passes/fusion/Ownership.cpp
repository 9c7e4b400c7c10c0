#include "passes/fusion/Ownership.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Conditions.h"
#include "passes/analysis/KernelFacts.h"
#include "passes/analysis/Speculation.h"
#include "passes/analysis/range/Loops.h"

using namespace mlir;

namespace dcc {
namespace {

/// Keeps the walks through arithmetic short.
constexpr int kMaxDepth = 10;

bool readsParameter(Operation *op) {
  auto load = dyn_cast<LoadOp>(op);
  if (!load)
    return false;
  AddressForm field = AddressForm::of(load.getAddress());
  return field.base.getDefiningOp<AddressOp>() && field.terms.empty();
}

/// Whether it is the same in every thread of the launch, whenever it is computed.
bool isFixed(Value value, int depth = kMaxDepth) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return isa<KernelOp>(value.getParentBlock()->getParentOp());
  if (readsParameter(op))
    return true;
  return depth > 0 && op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         !isa<ThreadIdOp, ThreadIdxOp, BlockIdOp, LaneIdOp>(op) &&
         llvm::all_of(op->getOperands(), [&](Value v) { return isFixed(v, depth - 1); });
}

Value stripExtensions(Value value) {
  while (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(value.getDefiningOp()) &&
         value.getDefiningOp()->getOperand(0).getType().isInteger(32))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// A constant times some fixed values.
struct Product {
  int64_t constant = 1;
  SmallVector<Value, 2> factors = {};

  [[nodiscard]] Product times(Value value, int depth = kMaxDepth) const {
    value = stripExtensions(value);
    if (auto product = value.getDefiningOp<arith::MulIOp>(); product && depth > 0)
      return times(product.getLhs(), depth - 1).times(product.getRhs(), depth - 1);
    Product result = *this;
    if (APInt bits; matchPattern(value, m_ConstantInt(&bits)) && bits.isSignedIntN(31) &&
                    llvm::isInt<32>(constant))
      result.constant *= bits.getSExtValue();
    else
      result.factors.push_back(value);
    return result;
  }

  [[nodiscard]] bool isAtLeast(const Product &other) const {
    return std::ranges::is_permutation(factors, other.factors) &&
           std::abs(constant) >= std::abs(other.constant);
  }
};

template <class IndexOp>
bool isAlongX(Value value) {
  auto index = value.getDefiningOp<IndexOp>();
  return index && index.getAxis() == Axis::X;
}

/// The bytes between the accesses of neighbouring threads, along each axis.
using Strides = std::array<std::optional<Product>, 3>;

LogicalResult addStrides(Value index, const Product &scale, Strides &strides, int depth) {
  index = stripExtensions(index);
  if (isFixed(index))
    return success();
  Operation *op = index.getDefiningOp();
  if (auto id = dyn_cast_if_present<ThreadIdOp>(op))
    return success(!std::exchange(strides[static_cast<size_t>(id.getAxis())], scale));
  if (depth == 0 || !isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return failure();
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (!isa<arith::MulIOp>(op))
    return success(succeeded(addStrides(lhs, scale, strides, depth - 1)) &&
                   succeeded(addStrides(rhs, scale, strides, depth - 1)));
  if (isFixed(lhs))
    std::swap(lhs, rhs);
  return isFixed(rhs) ? addStrides(lhs, scale.times(rhs), strides, depth - 1) : failure();
}

/// The thread's index along x, if `index` starts there and steps over the whole launch; else null.
Value getStartOfGridStride(Value index) {
  auto counter = dyn_cast<BlockArgument>(stripCasts(index));
  std::optional<CountedLoop> counted =
      counter ? CountedLoop::match(counter.getOwner()->getParentOp()) : std::nullopt;
  if (!counted || counted->counter != counter || counted->step.isSubtracted)
    return {};
  Value start = stripExtensions(counted->start);
  Product step = Product().times(counted->step.amount);
  bool stepsOverLaunch = step.constant == 1 && step.factors.size() == 2 &&
                         llvm::any_of(step.factors, isAlongX<GridDimOp>) &&
                         llvm::any_of(step.factors, isAlongX<BlockDimOp>);
  return stepsOverLaunch && isAlongX<ThreadIdOp>(start) ? start : Value();
}

/// Adds the values that the index along `axis` must be below, for `condition` to be `holds`.
void addBounds(Value condition, bool holds, Axis axis, SmallVector<Value> &bounds, int depth) {
  using enum arith::CmpIPredicate;
  Operation *op = depth > 0 ? condition.getDefiningOp() : nullptr;
  if (!op)
    return;
  for (auto [operand, value] : getImplied(op, holds))
    addBounds(operand, value, axis, bounds, depth - 1);
  if (auto test = dyn_cast<arith::CmpIOp>(op)) {
    auto predicate = holds ? test.getPredicate() : arith::invertPredicate(test.getPredicate());
    Value low = test.getLhs(), high = test.getRhs();
    if (predicate == sgt || predicate == ugt)
      std::swap(low, high);
    auto id = stripExtensions(low).getDefiningOp<ThreadIdOp>();
    if (llvm::is_contained({slt, ult, sgt, ugt}, predicate) && id && id.getAxis() == axis)
      bounds.push_back(high);
  }
}

/// Whether a whole run of threads along `axis` fits between neighbours that are `outer` apart.
bool fitsBetween(Operation *access, Axis axis, const Product &inner, const Product &outer) {
  SmallVector<Value> bounds;
  for (Operation *op = access; op->getParentOp(); op = op->getParentOp())
    if (auto branch = dyn_cast<scf::IfOp>(op->getParentOp()))
      addBounds(branch.getCondition(), op->getBlock() == branch.thenBlock(), axis, bounds,
                kMaxDepth);
  return llvm::any_of(bounds, [&](Value bound) { return outer.isAtLeast(inner.times(bound)); });
}

/// The axes in `order` must nest like the digits of a number, the first of them around `bytes`.
Operation *findOverlap(ArrayRef<Operation *> accesses, const Strides &strides,
                       ArrayRef<size_t> order, int64_t bytes) {
  std::optional<Product> inner;
  for (auto [position, axis] : llvm::enumerate(order)) {
    const std::optional<Product> &outer = strides[axis];
    if (!outer || (!inner && !outer->isAtLeast({bytes})))
      return accesses.back();
    for (Operation *access : accesses)
      if (inner && !fitsBetween(access, static_cast<Axis>(order[position - 1]), *inner, *outer))
        return access;
    inner = outer;
  }
  return inner ? nullptr : accesses.back();
}

} // namespace

void hoistIndices(KernelOp kernel) {
  Block &top = kernel.front();
  kernel.walk([&](Operation *op) {
    if (op == kernel || op->getBlock() == &top || op->getNumResults() != 1 ||
        isa<FloatType>(op->getResult(0).getType()) || !(canSpeculate(op) || readsParameter(op)))
      return;
    if (llvm::all_of(op->getOperands(), [&](Value v) { return v.getParentBlock() == &top; }))
      op->moveBefore(top.findAncestorOpInBlock(*op));
  });
  // CSE merges two loads only if no store is between them.
  Operation *start = &top.front();
  for (Operation &op : llvm::make_early_inc_range(top))
    if (&op != start && (readsParameter(&op) || isa<AddressOp, arith::ConstantOp>(op) ||
                         (isa<OffsetOp>(op) && isFixed(op.getResult(0)) &&
                          AddressForm::of(op.getResult(0)).terms.empty() &&
                          AddressForm::of(op.getResult(0)).base.getDefiningOp<AddressOp>())))
      op.moveAfter(std::exchange(start, &op));
}

Operation *findSharedAccess(KernelOp kernel, ArrayRef<Operation *> accesses) {
  if (accesses.empty())
    return nullptr;
  SmallVector<size_t> order;
  for (auto [axis, isRead] : llvm::enumerate(KernelFacts::of(kernel).readsAxis))
    if (isRead)
      order.push_back(axis);
  // The trips of a grid-stride loop are the threads of a longer launch. In a launch with rows, a
  // guard on the thread's index would say nothing of its later trips.
  auto getForm = [&](Operation *access) {
    AddressForm form = AddressForm::expanded(getAccessedAddress(access));
    for (AddressForm::Term &term : form.terms)
      if (Value start = order.size() == 1 ? getStartOfGridStride(term.index) : Value())
        term.index = start;
    return form;
  };
  AddressForm first = getForm(accesses.front());
  int64_t begin = 0, end = 0;
  for (Operation *access : accesses) {
    AddressForm form = getForm(access);
    if (!form.base.getDefiningOp<DataOp>())
      return access;
    form.base = first.base;
    std::optional<int64_t> bytes = form.bytesFrom(first);
    if (!bytes)
      return access;
    begin = std::min(begin, *bytes);
    end = std::max(end, *bytes + sizeOf(getAccessedType(access)));
  }
  Strides strides;
  for (auto [index, scale] : first.terms)
    if (failed(addStrides(index, {scale}, strides, kMaxDepth)))
      return accesses.front();

  Operation *likeliest = findOverlap(accesses, strides, order, end - begin);
  while (std::ranges::next_permutation(order).found)
    if (!findOverlap(accesses, strides, order, end - begin))
      return nullptr;
  return likeliest;
}

} // namespace dcc
