#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "passes/analysis/Address.h"
#include "passes/diagnostics/dataflow/Accesses.h"
#include "passes/diagnostics/dataflow/Passes.h"
#include "passes/diagnostics/fixes/Anchors.h"
#include "passes/diagnostics/fixes/Editor.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using dcc::source::AmbiguousIdOp;

namespace dcc {
#define GEN_PASS_DEF_CHECKLOCALIDSPASS
#include "passes/diagnostics/dataflow/Passes.h.inc"

namespace {

/// The indices that a value grows with, by axis.
struct Terms {
  std::array<AmbiguousIdOp, 3> threads;
  std::array<bool, 3> blocks = {};

  void add(const Terms &other) {
    for (size_t axis = 0; axis < threads.size(); ++axis) {
      threads[axis] = threads[axis] ? threads[axis] : other.threads[axis];
      blocks[axis] |= other.blocks[axis];
    }
  }

  AmbiguousIdOp anyThread() const {
    const auto *found = llvm::find_if(threads, [](AmbiguousIdOp id) { return id != nullptr; });
    return found == threads.end() ? AmbiguousIdOp() : *found;
  }
};

class LocalIdFinder {
public:
  explicit LocalIdFinder(KernelOp kernel) : kernel(kernel) {
    for (AmbiguousIdOp id : findAnchors<AmbiguousIdOp>(kernel, [](AmbiguousIdOp) { return true; }))
      ids[id.getLoc()] = id;
  }

  void run() {
    if (ids.empty())
      return;
    kernel.walk([&](arith::AddIOp sum) { checkSum(sum); });
    for (Operation *access : findAccesses(kernel))
      checkAccess(access);
  }

private:
  AmbiguousIdOp findId(Value value) const {
    auto read = value.getDefiningOp<ThreadIdOp>();
    SmallVector<FileLineColRange> frames;
    if (read)
      frames = source::getFrames(read.getLoc());
    return frames.empty() ? AmbiguousIdOp() : ids.lookup(frames.front());
  }

  Terms termsOf(Value value) {
    if (auto [known, isNew] = terms.try_emplace(value); !isNew)
      return known->second;
    Terms result;
    Operation *op = value.getDefiningOp();
    if (auto thread = dyn_cast_if_present<ThreadIdOp>(op)) {
      result.threads[static_cast<size_t>(thread.getAxis())] = findId(value);
    } else if (auto block = dyn_cast_if_present<BlockIdOp>(op)) {
      result.blocks[static_cast<size_t>(block.getAxis())] = true;
    } else if (isa_and_present<arith::AddIOp, arith::MulIOp, arith::ExtSIOp, arith::ExtUIOp,
                               arith::TruncIOp>(op)) {
      for (Value operand : op->getOperands())
        result.add(termsOf(operand));
    } else if (isa_and_present<arith::SubIOp, arith::ShLIOp>(op)) {
      // Any other difference may take the block's start away again.
      if (matchPattern(op->getOperand(1), m_Constant()) || isa<arith::ShLIOp>(op))
        result = termsOf(op->getOperand(0));
    } else if (isa<BlockArgument>(value)) {
      for (Value source : getSources(value))
        result.add(termsOf(source));
    }
    return terms[value] = result;
  }

  void checkSum(arith::AddIOp sum) {
    std::array sides{termsOf(sum.getLhs()), termsOf(sum.getRhs())};
    for (size_t side = 0; side < sides.size(); ++side)
      for (auto [thread, block] : llvm::zip(sides[side].threads, sides[1 - side].blocks))
        if (thread && block)
          report(thread, sum, "this adds the block's index to it, which counts the block twice");
  }

  void checkAccess(Operation *access) {
    Value address = getAccessedAddress(access);
    Terms index;
    for (const AddressForm::Term &term : AddressForm::of(address).terms)
      index.add(termsOf(term.index));
    if (AmbiguousIdOp thread = index.anyThread(); thread && isShared(address))
      report(thread, access, "this indexes the block's shared memory with it");
    if (isa<LoadOp>(access))
      return;
    for (auto branch = access->getParentOfType<scf::IfOp>(); branch;
         branch = branch->getParentOfType<scf::IfOp>()) {
      auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
      if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
          !matchPattern(test.getRhs(), m_Zero()) ||
          !branch.getThenRegion().isAncestor(access->getParentRegion()))
        continue;
      if (AmbiguousIdOp thread = findId(test.getLhs());
          thread &&
          index.blocks[static_cast<size_t>(test.getLhs().getDefiningOp<ThreadIdOp>().getAxis())])
        report(thread, access, "it is zero only in the first block, so no other gets here");
    }
  }

  static bool isShared(Value address) {
    return llvm::all_of(getRoots(address), [](Value root) {
      return isa_and_present<SharedOp, DynamicSharedOp>(root.getDefiningOp());
    });
  }

  /// A kernel that takes the name for the local index in one place does so in all of its own.
  std::optional<Fix> useLocalIndex(AmbiguousIdOp culprit) {
    llvm::SetVector<Operation *> reads;
    kernel.walk([&](ThreadIdOp read) {
      AmbiguousIdOp id = findId(read);
      if (id && (id == culprit || source::getFrames(read.getLoc()).size() == 1))
        reads.insert(id);
    });
    Editor editor(culprit);
    for (Operation *read : reads)
      editor.replace(cast<AmbiguousIdOp>(read).getRange(), culprit.getLocal());
    return editor.finish("Use '" + culprit.getLocal() + "'");
  }

  void report(AmbiguousIdOp id, Operation *use, StringRef evidence) {
    if (!reported.insert(id).second)
      return;
    std::string name = Editor(id).read(id.getRange());
    Report{
        104,
        id.getLoc(),
        "'" + name + "' counts across the whole launch, but is used as the index in the block",
        {{use->getLoc(), evidence.str()},
         {id.getLoc(), "write '" + id.getLocal().str() + "', or compile with --thread-id=local"}},
        useLocalIndex(id)}
        .emit(kernel);
  }

  KernelOp kernel;
  DenseMap<Location, AmbiguousIdOp> ids;
  DenseMap<Value, Terms> terms;
  DenseSet<Operation *> reported;
};

struct CheckLocalIdsPass final : impl::CheckLocalIdsPassBase<CheckLocalIdsPass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    LocalIdFinder(getOperation()).run();
  }
};

} // namespace
} // namespace dcc
