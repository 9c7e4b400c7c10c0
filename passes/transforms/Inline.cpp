#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "passes/Passes.h"

using namespace mlir;

namespace dcc {
#define GEN_PASS_DEF_INLINEPASS
#include "passes/Passes.h.inc"

namespace {

/// Measures functions as they would be after inlining, without building them, so that a call tree
/// that doubles at each level is refused at once.
class InlinedSize {
public:
  explicit InlinedSize(const SymbolTable &symbols) : symbols(symbols) {}

  FailureOr<uint64_t> of(Operation *function) {
    if (auto known = sizes.find(function); known != sizes.end())
      return known->second;
    open.insert(function);
    uint64_t size = 0;
    WalkResult walk = function->walk([&](Operation *op) {
      auto call = dyn_cast<func::CallOp>(op);
      FailureOr<uint64_t> added = call ? ofCall(call) : FailureOr<uint64_t>(1);
      size = llvm::SaturatingAdd(size, added.value_or(0));
      return failed(added) ? WalkResult::interrupt() : WalkResult::advance();
    });
    open.erase(function);
    if (walk.wasInterrupted())
      return failure();
    return sizes[function] = size;
  }

private:
  FailureOr<uint64_t> ofCall(func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee || !callee.getBody().hasOneBlock())
      return emitError(call.getLoc()) << "a kernel cannot call '" << call.getCallee()
                                      << "', which has no body of structured code";
    if (open.contains(callee))
      return emitError(call.getLoc())
             << "a kernel cannot call '" << call.getCallee() << "' recursively";
    return of(callee);
  }

  const SymbolTable &symbols;
  DenseMap<Operation *, uint64_t> sizes;
  DenseSet<Operation *> open;
};

Location locateAtCall(Location inCallee, Location call) {
  if (isa<UnknownLoc>(inCallee) || isa<UnknownLoc>(call))
    return isa<UnknownLoc>(inCallee) ? call : inCallee;
  return CallSiteLoc::get(inCallee, call);
}

void inlineCalls(KernelOp kernel, const SymbolTable &symbols) {
  SmallVector<func::CallOp> calls;
  kernel.walk([&](func::CallOp call) { calls.push_back(call); });
  while (!calls.empty()) {
    func::CallOp call = calls.pop_back_val();
    Block &body = symbols.lookup<func::FuncOp>(call.getCallee()).front();
    IRMapping mapping;
    mapping.map(body.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : body.without_terminator())
      builder.clone(op, mapping)->walk([&](Operation *copy) {
        copy->setLoc(locateAtCall(copy->getLoc(), call.getLoc()));
        if (auto nested = dyn_cast<func::CallOp>(copy))
          calls.push_back(nested);
      });
    for (auto [result, returned] : llvm::zip(call.getResults(), body.back().getOperands()))
      result.replaceAllUsesWith(mapping.lookup(returned));
    call.erase();
  }
}

/// A copy of the op would be another array, so it must stay out of code that later passes copy.
void hoistSharedArrays(KernelOp kernel) {
  SmallVector<SharedOp> arrays;
  kernel.walk([&](SharedOp shared) { arrays.push_back(shared); });
  for (SharedOp shared : llvm::reverse(arrays))
    if (Operation *first = &kernel.front().front(); first != shared)
      shared->moveBefore(first);
}

struct InlinePass final : impl::InlinePassBase<InlinePass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    InlinedSize inlinedSize(symbols);
    for (KernelOp kernel : getOperation().getOps<KernelOp>()) {
      FailureOr<uint64_t> size = inlinedSize.of(kernel);
      if (failed(size))
        return signalPassFailure();
      if (*size > maxOps) {
        emitError(kernel.getLoc()) << "kernel '" << kernel.getName() << "' has more than "
                                   << maxOps.getValue() << " operations once its calls are inlined";
        return signalPassFailure();
      }
      inlineCalls(kernel, symbols);
      hoistSharedArrays(kernel);
    }
    for (auto function : llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>()))
      function.erase();
  }
};

} // namespace
} // namespace dcc
