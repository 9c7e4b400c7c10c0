// Old GPUs ran a warp's threads in lockstep, and much code lets them exchange values through
// `volatile` shared memory with no barrier. A ballot before each such access brings that back: the
// lanes that take the same way meet there, on every backend, and unlike a barrier it may stand in a
// branch that only some of them take.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/CodeBuilder.h"
#include "frontend/common/PointsTo.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "frontend/cpp/facts/Effects.h"

using namespace clang;
using mlir::Value;

namespace dcc {

static bool isExchange(const Stmt *node) {
  const auto *call = dyn_cast<CallExpr>(node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName().starts_with("atom");
}

/// Whether `loop` does nothing but look at volatile memory, or try an atomic in its condition.
static bool isSpin(const Stmt *loop) {
  if (!isa<WhileStmt, DoStmt, ForStmt>(loop))
    return false;
  bool readsVolatile = false, assigns = false, advances = false, exchanges = false;
  forEachNode(loop, [&](const Stmt *node) {
    const auto *expr = dyn_cast<Expr>(node);
    readsVolatile |= expr && expr->isGLValue() && expr->getType().isVolatileQualified();
    exchanges |= isExchange(node);
    const Expr *target = getAssigned(node);
    const auto *plain = dyn_cast<BinaryOperator>(node);
    assigns |= target != nullptr;
    advances |= target && (!plain || plain->isCompoundAssignmentOp() || !getVariable(target) ||
                           target->getType().isVolatileQualified());
    if (const VarDecl *variable = target && plain ? getVariable(target) : nullptr)
      forEachNode(plain->getRHS(), [&](const Stmt *operand) {
        const auto *name = dyn_cast<DeclRefExpr>(operand);
        advances |= name && name->getDecl() == variable;
      });
  });
  return exchanges ? !assigns : readsVolatile && !advances;
}

static bool isBlockBarrier(const Stmt *statement) {
  const auto *call = dyn_cast<CallExpr>(statement);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() &&
         (callee->getName() == "__syncthreads" || callee->getName() == "barrier");
}

/// Whether a thread may spin in `node` for another of its block. It does not if the others wait for
/// it at a barrier right after, as in a barrier among blocks.
static bool waitsWithinBlock(const Stmt *node) {
  if (!node)
    return false;
  auto children = llvm::to_vector(node->children());
  for (auto [index, child] : llvm::enumerate(children)) {
    bool isAwaited = isa<CompoundStmt>(node) && index + 1 < children.size() &&
                     isBlockBarrier(children[index + 1]);
    if (!isAwaited && waitsWithinBlock(child))
      return true;
  }
  return isSpin(node);
}

static Value getVolatileAddress(mlir::Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op); load && load.getOrder())
    return load.getAddress();
  auto store = dyn_cast<StoreOp>(op);
  return store && store.getOrder() ? store.getAddress() : Value();
}

/// Whether `value` is computed from one of `accesses` that reads elsewhere than `address`.
static bool comesFromElsewhere(Value value, Value address, ArrayRef<mlir::Operation *> accesses) {
  llvm::SetVector<Value> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    mlir::Operation *op = sources[next].getDefiningOp();
    if (op && llvm::is_contained(accesses, op) && getVolatileAddress(op) != address)
      return true;
    auto load = dyn_cast_if_present<LoadOp>(op);
    if (op && !load)
      sources.insert_range(op->getOperands());
    if (load && !load.getOrder())
      for (mlir::Operation *user : load.getAddress().getUsers())
        if (auto store = dyn_cast<StoreOp>(user))
          sources.insert(store.getValue());
  }
  return false;
}

void ModuleEmitter::keepWarpsInStep(const PointsTo &pointers) {
  SmallVector<Function *> live = getLiveFunctions();
  llvm::SmallPtrSet<mlir::Operation *, 8> sharedStatics;
  for (const Function *function : live)
    for (auto [variable, address] : function->statics)
      if (isSharedVariable(variable))
        sharedStatics.insert(address.getDefiningOp());
  auto findAccesses = [&](const Function &function) {
    SmallVector<mlir::Operation *> accesses;
    function.op->walk([&](mlir::Operation *op) {
      Value address = getVolatileAddress(op);
      if (address && llvm::any_of(pointers.getRoots(address), [&](mlir::Operation *root) {
            return isa<SharedOp, DynamicSharedOp>(root) || sharedStatics.contains(root);
          }))
        accesses.push_back(op);
    });
    return accesses;
  };

  llvm::SetVector<mlir::Operation *> inStep;
  for (const Function *kernel : live) {
    if (!isa<KernelOp>(kernel->op))
      continue;
    llvm::SetVector<const Function *> reached;
    reached.insert(kernel);
    bool spins = false;
    for (size_t next = 0; next < reached.size(); ++next) {
      for (const Function::Call &call : reached[next]->calls)
        reached.insert(call.callee);
      if (const FunctionDecl *decl = reached[next]->decl)
        spins |= waitsWithinBlock(decl->getBody());
    }
    // In lockstep, a lane that waits for another of its warp would wait for good.
    for (const Function *function : reached) {
      SmallVector<mlir::Operation *> accesses = findAccesses(*function);
      if (!spins) {
        inStep.insert_range(accesses);
        continue;
      }
      for (mlir::Operation *access : accesses)
        if (auto store = dyn_cast<StoreOp>(access);
            store && comesFromElsewhere(store.getValue(), store.getAddress(), accesses))
          error(*function, access,
                "this use of volatile shared memory may need a warp to run in lockstep, which it "
                "cannot in a kernel that also spin-waits; use barriers, and no 'volatile'");
    }
  }
  for (mlir::Operation *access : inStep) {
    CodeBuilder builder(access->getLoc());
    builder.setInsertionPoint(access);
    BallotOp::create(builder, builder.boolean(true));
  }
}

} // namespace dcc
