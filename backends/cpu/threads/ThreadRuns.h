// Copies a kernel piece by piece, and carries values from one piece to the next.
#pragma once

#include "backends/cpu/dialect/Ops.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace dcc::cpu {

/// Copies the ops between a kernel's barriers into pieces called runs. At most one run is open. An
/// *original* is a value of the kernel being copied.
class ThreadRuns {
public:
  enum class Mode : uint8_t {
    /// A run is a `dccpu.threads`. Code outside runs once, and holds the uniform values.
    Lockstep,
    /// A run is the branch of its guard. Threads are at different places, so share no values.
    StateMachine,
  };

  /// Narrows the threads that later runs apply to. It returns an i1 for the current thread.
  using Guard = std::function<mlir::Value(mlir::OpBuilder &)>;

  /// `target` is the new body. Its arguments stand for those of `source`.
  ThreadRuns(mlir::Block &source, mlir::Block &target, const VariationAnalysis &variation,
             Mode mode);

  /// Builds code before the open run, or else after the last.
  mlir::OpBuilder &outsideRun() { return block; }
  /// Builds code at the end of the open run, opening one if need be.
  mlir::OpBuilder &insideRun();
  void endRun();

  /// Runs `build` with the code outside runs going to the start of `body`, and no run left open.
  void buildInside(mlir::Block &body, const Guard &guard, llvm::function_ref<void()> build);

  /// Adds a copy of an op that holds no barrier to the open run.
  void copy(mlir::Operation &op);

  /// An original's value in the open run.
  mlir::Value inThread(mlir::Value original);
  /// A uniform original's value in the block's code. It must not come from the open run.
  mlir::Value inBlock(mlir::Value original);

  /// Assigns all at once to originals that control flow defines, and ends the run.
  void assignAndEndRun(mlir::ValueRange targets, mlir::ValueRange sources);
  /// Makes `original` read the memory of `other`, if both are uniform or neither is.
  void shareSlot(mlir::Value original, mlir::Value other);

  /// Memory for one value, in each thread or once for the block.
  mlir::Value createSlot(mlir::Type type, bool perThread);

private:
  [[nodiscard]] bool isCommon(mlir::Value original) const;
  mlir::Value getSlot(mlir::Value original);
  bool isCheapToRecompute(mlir::Value original, int &budget) const;

  const VariationAnalysis &variation;
  Mode mode;
  mlir::Block &target;
  mlir::OpBuilder block;
  mlir::OpBuilder thread;
  mlir::Operation *run = nullptr;
  llvm::SmallVector<Guard> guards;

  mlir::IRMapping threadValues;
  mlir::IRMapping blockValues;
  /// The keys of `blockValues`, in order, so that those of a finished region can be dropped.
  llvm::SmallVector<mlir::Value> blockValueLog;
  /// Each original's copy in the run that computed it.
  llvm::DenseMap<mlir::Value, mlir::Value> producers;
  llvm::DenseMap<mlir::Value, mlir::Value> slots;
};

} // namespace dcc::cpu
