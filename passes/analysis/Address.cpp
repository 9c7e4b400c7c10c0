#include "passes/analysis/Address.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc {

/// A constant small enough that sums of its products with a scale cannot overflow.
static std::optional<int64_t> getSmallConstant(Value value) {
  constexpr unsigned kBits = 24;
  APInt constant;
  if (matchPattern(value, m_ConstantInt(&constant)) && constant.isSignedIntN(kBits))
    return constant.getSExtValue();
  return std::nullopt;
}

AddressForm AddressForm::of(Value address) {
  AddressForm form;
  while (auto offset = address.getDefiningOp<OffsetOp>()) {
    auto scale = static_cast<int64_t>(offset.getScale());
    if (std::optional<int64_t> index = getSmallConstant(offset.getIndex()))
      form.bytes += *index * scale;
    else
      form.terms.push_back({offset.getIndex(), scale});
    address = offset.getBase();
  }
  form.base = address;
  return form;
}

static void expand(AddressForm &form, Value index, int64_t scale, unsigned depth) {
  constexpr unsigned kMaxDepth = 6;
  if (std::optional<int64_t> constant = getSmallConstant(index);
      constant && llvm::isInt<32>(scale)) {
    form.bytes += *constant * scale;
    return;
  }
  Operation *op = depth < kMaxDepth && llvm::isInt<32>(scale) ? index.getDefiningOp() : nullptr;
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op)) {
    expand(form, op->getOperand(0), scale, depth + 1);
    expand(form, op->getOperand(1), isa<arith::AddIOp>(op) ? scale : -scale, depth + 1);
    return;
  }
  if (isa_and_present<arith::MulIOp>(op))
    if (std::optional<int64_t> factor = getSmallConstant(op->getOperand(1)))
      return expand(form, op->getOperand(0), scale * *factor, depth + 1);
  auto *same = llvm::find_if(form.terms, [&](auto &term) { return term.index == index; });
  if (same != form.terms.end())
    same->scale += scale;
  else
    form.terms.push_back({index, scale});
}

AddressForm AddressForm::expanded(Value address) {
  AddressForm form = of(address);
  for (Term term : std::exchange(form.terms, {}))
    expand(form, term.index, term.scale, 0);
  return form;
}

std::optional<int64_t> AddressForm::bytesFrom(const AddressForm &other) const {
  if (base != other.base ||
      !std::is_permutation(terms.begin(), terms.end(), other.terms.begin(), other.terms.end()))
    return std::nullopt;
  // Indices that differ by 2^32 are the same index.
  int64_t difference = bytes - other.bytes;
  return llvm::isInt<32>(difference) ? std::optional(difference) : std::nullopt;
}

bool isRoot(Value pointer) {
  return isa_and_present<DataOp, AddressOp, LocalOp, SharedOp, DynamicSharedOp, TableOp, NullOp>(
      pointer.getDefiningOp());
}

SmallVector<Value, 2> getSources(Value pointer) {
  if (auto argument = dyn_cast<BlockArgument>(pointer)) {
    auto loop = dyn_cast<scf::WhileOp>(argument.getOwner()->getParentOp());
    unsigned index = argument.getArgNumber();
    if (!loop)
      return {};
    if (argument.getOwner() == loop.getBeforeBody())
      return {loop.getInits()[index], loop.getYieldOp().getOperand(index)};
    return {loop.getConditionOp().getArgs()[index]};
  }
  Operation *op = pointer.getDefiningOp();
  unsigned index = cast<OpResult>(pointer).getResultNumber();
  if (auto offset = dyn_cast<OffsetOp>(op))
    return {offset.getBase()};
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return {select.getTrueValue(), select.getFalseValue()};
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return {branch.thenYield().getOperand(index), branch.elseYield().getOperand(index)};
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return {loop.getConditionOp().getArgs()[index]};
  return {};
}

SmallVector<Value, 2> getRoots(Value address) {
  SmallVector<Value, 2> roots;
  llvm::SmallSetVector<Value, 8> seen;
  seen.insert(address);
  for (size_t next = 0; next < seen.size(); ++next) {
    Value pointer = seen[next];
    SmallVector<Value, 2> sources = getSources(pointer);
    if (sources.empty() && !pointer.getDefiningOp<ub::PoisonOp>())
      roots.push_back(pointer);
    seen.insert_range(sources);
  }
  return roots;
}

bool hasKnownRoots(Value address) { return llvm::all_of(getRoots(address), isRoot); }

Value getUniqueRoot(Value address) {
  SmallVector<Value, 2> roots = getRoots(address);
  return roots.size() == 1 && isRoot(roots.front()) ? roots.front() : Value();
}

bool mayOverlap(Value lhsRoot, Value rhsRoot) {
  if (lhsRoot == rhsRoot || !isRoot(lhsRoot) || !isRoot(rhsRoot))
    return true;
  // Two allocations are apart. Two other roots of one kind may be the same memory.
  Operation *lhs = lhsRoot.getDefiningOp();
  return lhs->getName() == rhsRoot.getDefiningOp()->getName() && !isa<LocalOp, SharedOp>(lhs);
}

std::optional<SmallVector<Access>> getAccesses(Value pointer) {
  SmallVector<Access> accesses;
  SmallVector<Value> pointers{pointer};
  while (!pointers.empty())
    for (OpOperand &use : pointers.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (auto store = dyn_cast<StoreOp>(user); store && &use == &store.getAddressMutable())
        accesses.push_back({&use, store.getValue().getType()});
      else if (isa<LoadOp>(user))
        accesses.push_back({&use, user->getResult(0).getType()});
      else if (isa<OffsetOp>(user))
        pointers.push_back(user->getResult(0));
      else
        return std::nullopt;
    }
  return accesses;
}

Value getAccessedAddress(Operation *op) {
  if (auto store = dyn_cast<StoreOp>(op))
    return store.getAddress();
  return isa<LoadOp, AtomicOp, CompareExchangeOp>(op) ? op->getOperand(0) : Value();
}

Type getAccessedType(Operation *access) {
  return (isa<StoreOp>(access) ? access->getOperand(0) : access->getResult(0)).getType();
}

std::optional<Order> getOrder(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Order>>(op)
      .Case<LoadOp, StoreOp, AtomicOp, CompareExchangeOp>(
          [](auto access) { return access.getOrder(); })
      .Default(std::nullopt);
}

std::optional<int64_t> getArrayBytes(Value root) {
  if (!isRoot(root))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<int64_t>>(root.getDefiningOp())
      .Case<SharedOp, LocalOp>([](auto array) { return static_cast<int64_t>(array.getSize()); })
      .Case([](TableOp table) { return std::ssize(table.getBytes()); })
      .Default(std::nullopt);
}

Value rebase(OpBuilder &builder, Value pointer, Value base) {
  auto offset = pointer.getDefiningOp<OffsetOp>();
  if (!offset)
    return base;
  return OffsetOp::create(builder, offset.getLoc(), rebase(builder, offset.getBase(), base),
                          offset.getIndex(), offset.getScale());
}

Value stripCasts(Value index) {
  while (isa_and_present<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(index.getDefiningOp()) &&
         index.getType().getIntOrFloatBitWidth() >= 32)
    index = index.getDefiningOp()->getOperand(0);
  return index;
}

WrittenSpans::WrittenSpans(Operation *kernel) {
  kernel->walk([&](Operation *op) {
    if (!isa<StoreOp, AtomicOp, CompareExchangeOp>(op))
      return;
    for (Value root : getRoots(getAccessedAddress(op))) {
      mayBeAny |= !isRoot(root);
      if (auto data = root.getDefiningOp<DataOp>();
          data && !llvm::is_contained(spans, data.getSpan()))
        spans.push_back(data.getSpan());
    }
  });
}

bool WrittenSpans::excludes(Value address) const {
  return llvm::all_of(getRoots(address), [&](Value root) {
    auto data = root.getDefiningOp<DataOp>();
    return data && !llvm::is_contained(spans, data.getSpan()) &&
           (!mayBeAny || data.getSpan().getType().getReadOnly());
  });
}

bool isWithinBlock(Value address) {
  return llvm::all_of(getRoots(address), [](Value root) {
    return isa_and_present<LocalOp, SharedOp, DynamicSharedOp>(root.getDefiningOp());
  });
}

} // namespace dcc
