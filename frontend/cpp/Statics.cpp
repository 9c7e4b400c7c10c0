// The variables whose memory comes with a launch: `__local`, `__shared__`, `__constant__` and
// `__device__`. Any function may name one, so the kernel makes it and passes its address down.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/PointsTo.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// The declaration that has the variable's whole type, and its initialiser.
static const VarDecl *getDefining(const VarDecl *variable) {
  const VarDecl *definition = variable->getDefinition();
  return definition ? definition : variable->getCanonicalDecl();
}

Value ModuleEmitter::getStatic(Function &function, const VarDecl *variable) {
  variable = getDefining(variable);
  Value &address = function.statics[variable];
  if (!address) {
    if (!isSharedVariable(variable))
      findHostPointers(variable->getType(), /*isInBuffer=*/false);
    CodeBuilder builder(locate(variable->getLocation()));
    builder.setInsertionPointToStart(&function.getEntry());
    address = builder.local(0, 1);
  }
  return address;
}

static Value getWrittenAddress(mlir::Operation *op) {
  if (auto store = dyn_cast<StoreOp>(op))
    return store.getAddress();
  return isa<AtomicOp, CompareExchangeOp>(op) ? op->getOperand(0) : Value();
}

static llvm::DenseMap<mlir::Operation *, const VarDecl *> mapStatics(ArrayRef<Function *> live) {
  llvm::DenseMap<mlir::Operation *, const VarDecl *> variables;
  for (const Function *function : live)
    for (auto [variable, address] : function->statics)
      variables[address.getDefiningOp()] = variable;
  return variables;
}

void ModuleEmitter::checkPointers(const PointsTo &pointers) {
  SmallVector<Function *> live = getLiveFunctions();
  auto variables = mapStatics(live);
  auto isAlways = [&](Value address, llvm::function_ref<bool(mlir::Operation *)> test) {
    ArrayRef<mlir::Operation *> roots = pointers.getRoots(address);
    return !roots.empty() && llvm::all_of(roots, test);
  };
  auto isCommon = [&](mlir::Operation *root) {
    const VarDecl *variable = variables.lookup(root);
    return variable ? isSharedVariable(variable) || variable->getType()->isArrayType()
                    : isa<DataOp, SharedOp, DynamicSharedOp>(root);
  };
  auto isConstant = [&](mlir::Operation *root) {
    return variables.contains(root) && hasMark(variables[root], "cuda::constant");
  };
  for (const Function *function : live)
    function->op->walk([&](mlir::Operation *op) {
      auto load = dyn_cast<LoadOp>(op);
      auto store = dyn_cast<StoreOp>(op);
      if (load && isa<PointerType>(load.getType()) && isAlways(load.getAddress(), isCommon))
        error(*function, op, "a kernel cannot read a pointer from a buffer or from shared memory");
      if (store && isa<PointerType>(store.getValue().getType()) &&
          isAlways(store.getAddress(), [&](mlir::Operation *root) {
            return variables.contains(root) || isCommon(root);
          }))
        error(*function, op, "a kernel cannot store a pointer where other threads can read it");
      if (Value address = getWrittenAddress(op); address && isAlways(address, isConstant))
        error(*function, op, "a kernel cannot write to '__constant__' memory");
    });
}

Value ModuleEmitter::defineStatic(Function &kernel, const VarDecl *variable, bool isWritten) {
  FunctionEmitter emitter(*this, kernel);
  CodeBuilder &builder = emitter.getBuilder();
  builder.setInsertionPointAfterValue(kernel.statics[variable]);
  FunctionEmitter::At at(emitter, variable->getLocation());
  QualType type = variable->getType();
  const Expr *init = variable->getInit();
  const auto *construction = dyn_cast_if_present<CXXConstructExpr>(init);
  if (construction && construction->getNumArgs() == 0 &&
      construction->getParenOrBraceRange().isInvalid())
    init = nullptr;

  if (isSharedVariable(variable)) {
    if (init)
      return emitter.refuse("a variable in shared memory cannot have an initialiser");
    if (variable->hasExternalStorage())
      return DynamicSharedOp::create(builder).getAddress();
    // It is often read as a wider type than its own.
    int64_t alignment = std::clamp<int64_t>(ast.getDeclAlign(variable).getQuantity(),
                                            type->isArrayType() ? 16 : 1, Place::kMaxAlignment);
    return SharedOp::create(builder, std::max<int64_t>(1, emitter.sizeOf(type)), alignment,
                            builder.getStringAttr(variable->getName()));
  }

  if (init && !isWritten && !hasMark(variable, "cuda::set_by_host")) {
    const APValue *value = variable->evaluateValue();
    return value ? emitter.constantObject(variable, *value, type).address
                 : emitter.refuse("the initialiser of '" + nameOf(variable) + "' is no constant");
  }
  QualType element = ast.getBaseElementType(type);
  QualType passed = type->isArrayType() || isWritten
                        ? ast.getPointerType(isWritten ? element : element.withConst())
                        : type;
  if (!convertParameterType(*this, passed))
    return emitter.refuse("the host cannot pass '" + nameOf(variable) + "', of type " +
                          quote(type));
  Value value = passParameter(emitter, variable, passed, variable->getName());
  if (passed != type || isAggregate(type))
    return value;
  Place own = emitter.allocate(type.getUnqualifiedType(), variable->getName());
  builder.store(value, own.address);
  return own.address;
}

void ModuleEmitter::resolveStatics(const PointsTo &pointers) {
  SmallVector<Function *> live = getLiveFunctions();
  auto variables = mapStatics(live);
  if (variables.empty())
    return;
  llvm::SmallPtrSet<const VarDecl *, 4> written;
  module->walk([&](mlir::Operation *op) {
    if (Value address = getWrittenAddress(op))
      for (mlir::Operation *root : pointers.getRoots(address))
        if (variables.contains(root) && !hasMark(variables[root], "cuda::constant"))
          written.insert(variables[root]);
  });

  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (Function *function : live)
      for (const Function::Call &call : function->calls)
        for (const VarDecl *variable : call.callee->statics.keys()) {
          hasGrown |= !function->statics.contains(variable);
          getStatic(*function, variable);
        }

  llvm::DenseMap<mlir::Operation *, Function *> byOp;
  for (Function *function : live)
    byOp[function->op] = function;
  for (Function *function : live)
    function->op->walk([&](mlir::CallOpInterface call) {
      auto name = cast<mlir::SymbolRefAttr>(call.getCallableForCallee());
      for (const VarDecl *variable : byOp[symbols.lookup(name.getLeafReference())]->statics.keys())
        call.getArgOperandsMutable().append(function->statics[variable]);
    });

  for (Function *function : live)
    for (auto [variable, standIn] : function->statics) {
      auto op = cast<mlir::FunctionOpInterface>(function->op);
      Value address;
      if (isa<KernelOp>(function->op)) {
        address = defineStatic(*function, variable, written.contains(variable));
      } else {
        (void)op.insertArgument(op.getNumArguments(), standIn.getType(), {}, standIn.getLoc());
        address = op.getArguments().back();
      }
      standIn.replaceAllUsesWith(address);
      standIn.getDefiningOp()->erase();
    }
}

} // namespace dcc
