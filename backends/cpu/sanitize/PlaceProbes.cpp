#include "backends/common/ThreadBuilder.h"
#include "backends/cpu/sanitize/Ops.h"
#include "backends/cpu/sanitize/Passes.h"
#include "dialects/source/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "passes/analysis/Address.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;

namespace dcc::sanitize {
#define GEN_PASS_DEF_PLACEPROBESPASS
#include "backends/cpu/sanitize/Passes.h.inc"

namespace {

/// The step to the element, if `function` is `dc::span::operator[]`.
OffsetOp getElementStep(func::FuncOp function) {
  if (!function.getName().starts_with("_ZNK2dc4spanI") ||
      !StringRef(llvm::demangle(function.getName())).contains(">::operator[]<") ||
      function.getNumArguments() != 2 || !function.getArgumentTypes()[1].isInteger())
    return {};
  OffsetOp last;
  function.walk([&](OffsetOp step) { last = step; });
  return last;
}

/// The index and the length of the span in each call of `dc::span::operator[]`.
class Subscripts {
public:
  struct Subscript {
    SmallVector<Value, 2> operands;
    int64_t elementBytes = 1;
  };

  explicit Subscripts(ModuleOp module) {
    for (auto function : module.getOps<func::FuncOp>())
      if (OffsetOp step = getElementStep(function))
        steps[function.getSymNameAttr()] = step;
  }

  /// Its operands are empty unless such a call gave `pointer`.
  Subscript of(Value pointer) {
    auto call = pointer.getDefiningOp<func::CallOp>();
    OffsetOp step = call ? steps.lookup(call.getCalleeAttr().getAttr()) : OffsetOp();
    if (!step)
      return {};
    auto [known, isNew] = subscripts.try_emplace(call);
    if (isNew)
      known->second = read(call, step);
    return known->second;
  }

private:
  static Subscript read(func::CallOp call, OffsetOp step) {
    // After the call, whose own probes have then vouched for the span's address.
    ThreadBuilder b(call);
    b.setInsertionPointAfter(call);
    Value index = call.getOperand(1);
    if (Operation *conversion = step.getIndex().getDefiningOp();
        isa_and_present<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(conversion)) {
      Operation *copy = b.clone(*conversion);
      copy->setOperand(0, index);
      index = copy->getResult(0);
    }
    if (!index.getType().isInteger(32))
      return {};
    Value field = OffsetOp::create(b, call.getOperand(0), b.i32(sizeof(void *)), 1);
    return {{index, LoadOp::create(b, b.getI32Type(), field)},
            static_cast<int64_t>(step.getScale())};
  }

  DenseMap<StringAttr, OffsetOp> steps;
  DenseMap<Operation *, Subscript> subscripts;
};

/// A store to a bit-field loads its bytes, masks them and adds the new bits, all in one place.
bool onlyKeepsOtherBits(LoadOp load) {
  auto getNext = [&](Operation *op) -> Operation * {
    return op && op->hasOneUse() && op->user_begin()->getLoc() == load.getLoc() ? *op->user_begin()
                                                                                : nullptr;
  };
  Operation *op = getNext(load);
  while (isa_and_present<arith::ExtUIOp, arith::ExtSIOp, arith::ShLIOp, arith::OrIOp>(op))
    op = getNext(op);
  return load.getType().isInteger(8) && isa_and_present<arith::AndIOp>(op) &&
         isa_and_present<arith::OrIOp>(getNext(op));
}

struct Description {
  abi::Access access;
  Type type;
  std::optional<Order> order;
  Value stored = {};
};

Description describe(Operation *op) {
  using enum abi::Access;
  return TypeSwitch<Operation *, Description>(op)
      .Case([](LoadOp load) -> Description {
        abi::Access plain = onlyKeepsOtherBits(load) ? Write : Read;
        return {load.getOrder() ? AtomicRead : plain, load.getType(), load.getOrder()};
      })
      .Case([](StoreOp store) -> Description {
        Type type = store.getValue().getType();
        if (store.getOrder())
          return {AtomicWrite, type, store.getOrder()};
        return {Write, type, std::nullopt, type.isIntOrFloat() ? store.getValue() : Value()};
      })
      .Case([](AtomicOp update) -> Description {
        bool onlyWrites = update.getKind() == AtomicKind::Exchange && update->use_empty();
        return {onlyWrites ? AtomicWrite : AtomicUpdate, update.getType(), update.getOrder()};
      })
      .Case([](CompareExchangeOp exchange) -> Description {
        return {AtomicUpdate, exchange.getType(), exchange.getOrder()};
      });
}

/// The size of the innermost array element that `address` is in, if its offsets tell.
std::optional<int64_t> findElementBytes(Value address) {
  for (; auto step = address.getDefiningOp<OffsetOp>(); address = step.getBase())
    if (step.getScale() > 1)
      return step.getScale();
  return std::nullopt;
}

void placeProbe(Operation *op, Subscripts &subscripts) {
  Value address = getAccessedAddress(op);
  Description what = describe(op);
  int64_t bytes = sizeOf(what.type);
  if (needsNoCheck(address, bytes))
    return;
  Subscripts::Subscript subscript = subscripts.of(AddressForm::of(address).base);
  int64_t elementBytes = subscript.operands.empty() ? findElementBytes(address).value_or(bytes)
                                                    : subscript.elementBytes;
  ThreadBuilder b(op);
  ProbeOp::create(
      b, static_cast<uint32_t>(what.access), address, bytes, std::max<int64_t>(1, elementBytes),
      what.order.value_or(Order::Relaxed) != Order::Relaxed, what.stored, subscript.operands);
}

/// Names the shared memory whose address `store` puts in a variable.
void nameSharedArray(StoreOp store) {
  auto variable = AddressForm::of(store.getAddress()).base.getDefiningOp<LocalOp>();
  StringAttr name = variable ? variable.getVariableAttr() : StringAttr();
  Operation *root = store.getValue().getDefiningOp();
  if (auto shared = dyn_cast_if_present<SharedOp>(root); shared && !shared.getVariable())
    shared.setVariableAttr(name);
  else if (name && isa_and_present<DynamicSharedOp>(root))
    root->setAttr(kVariableAttr, name);
}

void markReturns(ModuleOp module) {
  if (!anyOp(module, isBarrier) || !source::findFacts(module))
    return;
  for (KernelOp kernel : module.getOps<KernelOp>())
    kernel->setAttr(kMarksReturnsAttr, UnitAttr::get(module.getContext()));
  module.walk([](source::ThreadExitOp exit) {
    ThreadBuilder b(exit);
    ReturnedOp::create(b);
  });
}

struct PlaceProbesPass final : impl::PlaceProbesPassBase<PlaceProbesPass> {
  void runOnOperation() override {
    markReturns(getOperation());
    SmallVector<Operation *> accesses;
    getOperation().walk([&](Operation *op) {
      if (getAccessedAddress(op))
        accesses.push_back(op);
    });
    Subscripts subscripts(getOperation());
    for (Operation *op : accesses) {
      if (auto store = dyn_cast<StoreOp>(op))
        nameSharedArray(store);
      placeProbe(op, subscripts);
    }
  }
};

} // namespace
} // namespace dcc::sanitize
