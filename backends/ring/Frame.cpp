#include "backends/ring/Frame.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Speculation.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc::ring {
namespace {

constexpr int64_t kWidestScalar = 8;

/// Whether a thread can get from `stop` to `user` while it stays in `block`, which holds both.
bool leadsTo(Operation *stop, Operation *user, Block *block) {
  Operation *from = block->findAncestorOpInBlock(*stop), *to = block->findAncestorOpInBlock(*user);
  if (from != to)
    return from->isBeforeInBlock(to);
  auto branch = dyn_cast<scf::IfOp>(from);
  if (to == user || !branch)
    return to != user;
  Block *side = branch.getThenRegion().isAncestor(stop->getParentRegion()) ? branch.thenBlock()
                                                                           : branch.elseBlock();
  return side->findAncestorOpInBlock(*user) && leadsTo(stop, user, side);
}

/// Visits the values of `handler` that are in scope at `stop`.
void forEachValueAbove(Operation *stop, Operation *handler, function_ref<void(Value)> visit) {
  for (Operation *op = stop; op != handler; op = op->getParentOp()) {
    llvm::for_each(op->getBlock()->getArguments(), visit);
    for (Operation &earlier : llvm::make_range(op->getBlock()->begin(), op->getIterator()))
      llvm::for_each(earlier.getResults(), visit);
  }
}

class Liveness {
public:
  explicit Liveness(Operation *handler) : handler(handler) {
    auto isInvariant = [&](Value value) {
      return invariant.contains(value) ||
             !handler->isAncestor(value.getParentRegion()->getParentOp());
    };
    if (auto kernel = dyn_cast<KernelOp>(handler))
      invariant.insert_range(kernel.getArguments());
    handler->walk([&](Operation *op) {
      if (canSpeculate(op) && llvm::all_of(op->getOperands(), isInvariant))
        invariant.insert_range(op->getResults());
    });
  }

  /// But for those that each step computes anew, from its parameters alone.
  [[nodiscard]] SetVector<Value> across(ArrayRef<Operation *> stops) const {
    SetVector<Value> live;
    for (Operation *stop : stops)
      forEachValueAbove(stop, handler, [&](Value value) {
        if (!invariant.contains(value) && llvm::any_of(value.getUsers(), [&](Operation *user) {
              return leadsTo(stop, user, value.getParentBlock());
            }))
          live.insert(value);
      });
    return live;
  }

private:
  Operation *handler;
  DenseSet<Value> invariant;
};

/// The local arrays that a thread may use both before and after a stop.
SetVector<Operation *> findLastingArrays(Operation *handler, ArrayRef<Operation *> stops) {
  SetVector<Operation *> arrays;
  for (Operation *stop : stops)
    forEachValueAbove(stop, handler, [&](Value value) {
      if (!value.getDefiningOp<LocalOp>())
        return;
      std::optional<SmallVector<Access>> accesses = getAccesses(value);
      if (!accesses || llvm::any_of(*accesses, [&](Access access) {
            return leadsTo(stop, access.address->getOwner(), value.getParentBlock());
          }))
        arrays.insert(value.getDefiningOp());
    });
  return arrays;
}

bool isAddressInRoot(Value pointer) { return isRoot(AddressForm::of(pointer).base); }

/// Gives each use of `pointer` its own copy of the offsets that lead there from a root.
void recomputeAtUses(Value pointer) {
  for (OpOperand *use : llvm::to_vector(llvm::make_pointer_range(pointer.getUses())))
    while (auto offset = use->get().getDefiningOp<OffsetOp>()) {
      auto copy = cast<OffsetOp>(OpBuilder(use->getOwner()).clone(*offset));
      use->set(copy);
      use = &copy.getBaseMutable();
    }
}

Variable moveIntoVariable(KernelOp kernel, Value value) {
  Variable variable = SyncBuilder::atStart(kernel.front()).declare(value.getType());
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
    use.set(SyncBuilder(use.getOwner()).read(variable));
  SyncBuilder b(kernel);
  b.setInsertionPointAfterValue(value);
  b.write(variable, value);
  return variable;
}

} // namespace

bool keepsPointers(KernelOp kernel, ArrayRef<Operation *> stops) {
  auto storesPointer = [](StoreOp store) { return isa<PointerType>(store.getValue().getType()); };
  return anyOp<StoreOp>(kernel, storesPointer) ||
         llvm::any_of(Liveness(kernel).across(stops), [](Value value) {
           return isa<PointerType>(value.getType()) && !isAddressInRoot(value);
         });
}

Frame::Frame(Operation *handler, ArrayRef<Operation *> stops, Value base, int64_t headerBytes)
    : base(base), bytes(headerBytes) {
  SetVector<Operation *> arrays = findLastingArrays(handler, stops);
  for (Value value : Liveness(handler).across(stops))
    if (value.getDefiningOp<OffsetOp>())
      recomputeAtUses(value);
  for (Operation *array : arrays) {
    SyncBuilder b(array);
    int64_t size =
        static_cast<int64_t>(llvm::alignTo(cast<LocalOp>(array).getSize(), kWidestScalar));
    array->getResult(0).replaceAllUsesWith(offsetBy(b, base, bytes));
    array->erase();
    bytes += size;
  }

  Liveness liveness(handler);
  auto live = llvm::map_to_vector(stops, [&](Operation *stop) { return liveness.across(stop); });
  int64_t start = bytes;
  DenseMap<Value, Variable> variables;
  for (auto [stop, values] : llvm::zip_equal(stops, live)) {
    int64_t end = start;
    for (Value value : values) {
      if (!variables.contains(value))
        variables[value] = moveIntoVariable(handler->getParentOfType<KernelOp>(), value);
      int64_t size = sizeOf(getWordType(value.getType()));
      end = static_cast<int64_t>(llvm::alignTo(end, size)) + size;
      kept[stop].push_back({variables[value], end - size});
    }
    bytes = std::max(bytes, static_cast<int64_t>(llvm::alignTo(end, kWidestScalar)));
  }
}

void Frame::save(SyncBuilder &b, Operation *stop) const {
  for (auto [variable, offset] : kept.lookup(stop))
    StoreOp::create(b, toWord(b, b.read(variable)), offsetBy(b, base, offset));
}

void Frame::restore(SyncBuilder &b, Operation *stop) const {
  for (auto [variable, offset] : kept.lookup(stop)) {
    Value word = LoadOp::create(b, getWordType(variable.type), offsetBy(b, base, offset));
    b.write(variable, fromWord(b, variable.type, word));
  }
}

} // namespace dcc::ring
