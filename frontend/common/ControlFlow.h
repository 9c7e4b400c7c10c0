// Turns a source language's statements, jumps included, into structured control flow.
#pragma once

#include "frontend/common/CodeBuilder.h"
#include "llvm/ADT/SetVector.h"

#include <functional>

namespace dcc {

/// Builds `scf` regions for one function, in source order.
///
/// A jump (return, break, continue or a forward goto) sets its target's flag, a local. Until the
/// target is reached the jump is *pending*, and each statement goes under a *guard*: an `scf.if` on
/// the pending flags that lasts to the end of the scope. Code that cannot jump has no flags.
class ControlFlow {
public:
  using Body = llvm::function_ref<void()>;
  using Condition = llvm::function_ref<mlir::Value()>;

  /// A later point that jumps can go to.
  struct Target {
    mlir::Value flag;
  };

  /// Where `break` and `continue` go in a loop's body.
  using LoopBody = llvm::function_ref<void(Target exit, Target next)>;

  explicit ControlFlow(CodeBuilder &builder) : builder(builder) {}

  /// Call before each statement. Returns false if no thread can get here: skip the statement.
  [[nodiscard]] bool beginStatement();

  /// Runs `body`, then the cleanups that it added, last first.
  void scope(Body body);
  /// Emits `cleanup` at the end of the scope, for every thread that got here, jump as it may.
  void atScopeExit(std::function<void()> cleanup);

  /// Declares a target, ahead of all jumps to it. `land` it in the same scope.
  Target declareTarget();
  void jump(Target target);
  void land(Target target);

  /// `otherwise` may be null.
  void branch(mlir::Value condition, Body then, Body otherwise);
  /// A loop that tests first. `condition` and `step` may be null.
  void loop(Condition condition, LoopBody body, Body step);
  /// A loop that tests last.
  void loopAtLeastOnce(LoopBody body, Condition condition);
  /// A switch's sections in order. Threads enter section n if `matches[n]`, or by falling through.
  void sections(llvm::ArrayRef<mlir::Value> matches, llvm::function_ref<void(size_t)> section);

private:
  using Flags = llvm::SmallSetVector<mlir::Value, 4>;

  struct State {
    Flags pending;
    bool reachable = true;
  };

  /// What ends with a scope: a cleanup, or else the guard that tests `flags`.
  struct Exit {
    std::function<void()> cleanup;
    Flags flags;
  };

  void unwindTo(size_t depth);
  State isolated(Body body);
  State iteration(LoopBody body, Target &exit);
  void leaveLoop(mlir::Operation *loop, const State &end, Target exit);
  mlir::Value noneSet(const Flags &flags);

  CodeBuilder &builder;
  State state;
  llvm::SmallVector<Exit> exits;
};

} // namespace dcc
