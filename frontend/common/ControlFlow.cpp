#include "frontend/common/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace dcc {

Value ControlFlow::noneSet(const Flags &flags) {
  Value any;
  for (Value flag : flags) {
    Value set = builder.load(builder.getI1Type(), flag);
    any = any ? builder.arithmetic(Arithmetic::Or, any, set) : set;
  }
  return builder.invert(any);
}

bool ControlFlow::beginStatement() {
  if (state.reachable && !state.pending.empty()) {
    auto guard = scf::IfOp::create(builder, TypeRange(), noneSet(state.pending));
    builder.createBlock(&guard.getThenRegion());
    exits.push_back({nullptr, std::exchange(state.pending, {})});
  }
  return state.reachable;
}

void ControlFlow::unwindTo(size_t depth) {
  while (exits.size() > depth) {
    Exit exit = exits.pop_back_val();
    if (exit.cleanup) {
      exit.cleanup();
      continue;
    }
    builder.setInsertionPointAfter(scf::YieldOp::create(builder)->getParentOp());
    state.pending.insert_range(exit.flags);
  }
}

void ControlFlow::scope(Body body) {
  size_t depth = exits.size();
  body();
  unwindTo(depth);
}

void ControlFlow::atScopeExit(std::function<void()> cleanup) {
  exits.push_back({std::move(cleanup), {}});
}

ControlFlow::Target ControlFlow::declareTarget() {
  Value flag = builder.local(1, 1);
  builder.store(builder.boolean(false), flag);
  return {flag};
}

void ControlFlow::jump(Target target) {
  builder.store(builder.boolean(true), target.flag);
  state.pending.insert(target.flag);
  state.reachable = false;
}

/// Removes a flag that nothing tests, with the stores to it and their constants.
static void eraseIfUntested(Value flag) {
  if (llvm::any_of(flag.getUsers(), [](Operation *user) { return user->getNumResults() != 0; }))
    return;
  for (Operation *store : llvm::make_early_inc_range(flag.getUsers())) {
    Operation *constant = store->getOperand(0).getDefiningOp();
    store->erase();
    constant->erase();
  }
  flag.getDefiningOp()->erase();
}

void ControlFlow::land(Target target) {
  auto *guard = llvm::find_if(exits, [&](Exit &exit) { return exit.flags.contains(target.flag); });
  unwindTo(guard - exits.begin());
  state.reachable |= state.pending.remove(target.flag);
  eraseIfUntested(target.flag);
}

/// Emits `body` as a scope that no jump is pending at, and returns the state at its end.
ControlFlow::State ControlFlow::isolated(Body body) {
  State outer = std::exchange(state, {});
  scope(body);
  return std::exchange(state, std::move(outer));
}

void ControlFlow::branch(Value condition, Body then, Body otherwise) {
  bool reachable = !otherwise;
  auto arm = [&](Body body) {
    State end = isolated(body);
    reachable |= end.reachable;
    state.pending.insert_range(end.pending);
    return Value();
  };
  if (otherwise)
    builder.choose({}, condition, [&] { return arm(then); }, [&] { return arm(otherwise); });
  else
    builder.when(condition, [&] { arm(then); });
  state.reachable = reachable;
}

void ControlFlow::sections(ArrayRef<Value> matches, function_ref<void(size_t)> section) {
  Value fallsThrough;
  for (auto [index, match] : llvm::enumerate(matches)) {
    Value runs = fallsThrough ? builder.arithmetic(Arithmetic::Or, match, fallsThrough) : match;
    State end;
    builder.when(runs, [&] { end = isolated([&] { section(index); }); });
    state.pending.insert_range(end.pending);
    fallsThrough = end.reachable && index + 1 < matches.size() ? runs : Value();
    if (fallsThrough && !end.pending.empty())
      fallsThrough = builder.arithmetic(Arithmetic::And, runs, noneSet(end.pending));
  }
}

/// Emits a loop's body. The jumps pending at the end are those that leave the loop.
ControlFlow::State ControlFlow::iteration(LoopBody body, Target &exit) {
  return isolated([&] {
    exit = declareTarget();
    Target next = declareTarget();
    scope([&] { body(exit, next); });
    land(next);
  });
}

void ControlFlow::leaveLoop(Operation *loop, const State &end, Target exit) {
  // These flags are clear whenever an iteration starts. Saying so keeps them off the back edge.
  builder.setInsertionPointToStart(&loop->getRegion(0).front());
  for (Value flag : end.pending) {
    if (flag == exit.flag)
      continue;
    builder.store(builder.boolean(false), flag);
    state.pending.insert(flag);
  }
  eraseIfUntested(exit.flag);
  builder.setInsertionPointAfter(loop);
}

void ControlFlow::loop(Condition condition, LoopBody body, Body step) {
  auto loop = scf::WhileOp::create(builder, TypeRange(), ValueRange());
  Block *before = builder.createBlock(&loop.getBefore());
  Value proceeds = condition ? condition() : builder.boolean(true);

  Block *after = builder.createBlock(&loop.getAfter());
  Target exit;
  State end = iteration(body, exit);

  // A body that can leave goes ahead of the test, so that the step runs only if the loop goes on.
  builder.setInsertionPointToEnd(before);
  if (!end.pending.empty()) {
    auto runBody = [&] {
      Block *block = builder.getInsertionBlock();
      block->getOperations().splice(block->end(), after->getOperations());
      return noneSet(end.pending);
    };
    proceeds = builder.choose(builder.getI1Type(), proceeds, runBody,
                              [&] { return builder.boolean(false); });
  }
  scf::ConditionOp::create(builder, proceeds, ValueRange());

  builder.setInsertionPointToEnd(after);
  if (step)
    step();
  scf::YieldOp::create(builder);
  leaveLoop(loop, end, exit);
}

void ControlFlow::loopAtLeastOnce(LoopBody body, Condition condition) {
  auto loop = scf::WhileOp::create(builder, TypeRange(), ValueRange());
  builder.createBlock(&loop.getBefore());
  Target exit;
  State end = iteration(body, exit);
  Value proceeds = end.pending.empty()
                       ? condition()
                       : builder.choose(builder.getI1Type(), noneSet(end.pending), condition,
                                        [&] { return builder.boolean(false); });
  scf::ConditionOp::create(builder, proceeds, ValueRange());
  builder.createBlock(&loop.getAfter());
  scf::YieldOp::create(builder);
  leaveLoop(loop, end, exit);
}

} // namespace dcc
