#include "backends/cpu/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_OUTLINEPASS
#include "backends/cpu/Passes.h.inc"

namespace {

/// Moves a run of ops into a function of its own, and calls that.
void outline(ArrayRef<Operation *> run, SymbolTable &symbols) {
  Location location = run.front()->getLoc();
  OpBuilder b(run.back()->getNextNode());
  OpBuilder detached(b.getContext());
  auto function = func::FuncOp::create(detached, location, "dcc.part", b.getFunctionType({}, {}));
  Block *body = function.addEntryBlock();
  for (Operation *op : run)
    op->moveBefore(body, body->end());
  auto isOutside = [&](Operation *op) { return !function->isAncestor(op); };

  SmallVector<Value> inputs, outputs;
  DenseMap<Value, Value> passed;
  auto top = OpBuilder::atBlockBegin(body);
  function.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      if (!isOutside(value.getParentBlock()->getParentOp()))
        continue;
      Value &inside = passed[value];
      if (!inside && matchPattern(value, m_Constant()))
        inside = top.clone(*value.getDefiningOp())->getResult(0);
      if (!inside) {
        inputs.push_back(value);
        inside = body->addArgument(value.getType(), location);
      }
      operand.set(inside);
    }
  });
  for (Operation *op : run)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isOutside))
        outputs.push_back(result);

  detached.setInsertionPointToEnd(body);
  func::ReturnOp::create(detached, location, outputs);
  function.setType(
      b.getFunctionType(ValueRange(inputs).getTypes(), ValueRange(outputs).getTypes()));
  function->setAttr("llvm.linkage", b.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));
  function->setAttr("passthrough", b.getStrArrayAttr({"noinline", "nounwind"}));
  symbols.insert(function);
  auto call = func::CallOp::create(b, location, function, inputs);
  for (auto [output, result] : llvm::zip_equal(outputs, call.getResults()))
    output.replaceUsesWithIf(result, [&](OpOperand &use) { return isOutside(use.getOwner()); });
}

struct OutlinePass final : impl::OutlinePassBase<OutlinePass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto function : llvm::to_vector(getOperation().getOps<LLVM::LLVMFuncOp>()))
      for (Block &block : function.getBody())
        shorten(block, symbols);
  }

  /// Returns the size that is left.
  unsigned shorten(Block &block, SymbolTable &symbols) {
    // LLVM takes about as long over a loop or a branch as over this many other ops.
    constexpr unsigned kRegionWeight = 10, kPartsInLongest = 6;
    SmallVector<std::pair<Operation *, unsigned>> sizes;
    unsigned total = 0;
    for (Operation &op : block.without_terminator()) {
      if (matchPattern(&op, m_Constant()))
        continue;
      unsigned size = 1;
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          size += kRegionWeight + shorten(inner, symbols);
      sizes.emplace_back(&op, size);
      total += size;
    }
    // A choice between versions, or a nest of loops, is as short as its parts allow.
    auto isLong = [&](const auto &entry) { return entry.second > total / 2; };
    if (total <= maxOps || llvm::any_of(sizes, isLong))
      return total;

    for (Operation &op : llvm::make_early_inc_range(llvm::drop_begin(block)))
      if (matchPattern(&op, m_Constant()))
        op.moveBefore(&block.front());
    SmallVector<Operation *> run;
    unsigned size = 0, parts = 0;
    for (auto [op, more] : sizes) {
      run.push_back(op);
      size += more;
      if (size < maxOps / kPartsInLongest)
        continue;
      outline(std::exchange(run, {}), symbols);
      size = 0;
      ++parts;
    }
    outlined += parts;
    return size + parts;
  }
};

} // namespace
} // namespace dcc::cpu
