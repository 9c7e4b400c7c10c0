// Emits the body of one function.
#pragma once

#include "frontend/common/ControlFlow.h"
#include "frontend/csharp/emit/ModuleEmitter.h"

namespace dcc::csharp {

/// Every variable is in memory. The value of an aggregate is an address, which its user reads
/// before it computes anything else.
class FunctionEmitter {
public:
  using Value = mlir::Value;

  FunctionEmitter(ModuleEmitter &module, const Function &function, mlir::Block &entry);

  // Statements.cpp

  /// Takes a value or an address for each parameter, as `ModuleEmitter::require` lists them.
  void emitBody(llvm::ArrayRef<Value> arguments, bool isKernel);

  // Expressions.cpp

  Value allocate(const Type *type, StringRef name = {});
  /// The value that is at `address`.
  Value load(const Type *type, Value address);
  void store(const Type *type, Value value, Value address);
  void clear(const Type *type, Value address);
  /// An aggregate in memory of its own, or a scalar as it is.
  Value detach(const Type *type, Value value);
  Value makeSpan(const Type *type, Value data, Value length);

  CodeBuilder builder;
  ControlFlow flow{builder};

private:
  class Located;

  // Statements.cpp

  void emit(const Statement *statement);
  void emitBlock(const Statement *block);
  void emitLoop(const Statement *loop);
  void emitSwitch(const Statement *choice);
  void declare(const Variable *variable);
  bool checkNesting(const Node *node);

  // Expressions.cpp

  mlir::Type typeOf(const Type *type) { return scalarType(module.context, type); }
  void forEachScalar(const Type *type, int64_t offset,
                     llvm::function_ref<void(mlir::Type, int64_t)> visit);
  Value emit(const Expr *expr);
  Value emitUnlocated(const Expr *expr);
  /// Of a place, or else of a copy.
  Value addressOf(const Expr *expr);
  Value emitLiteral(const Expr *expr);
  Value emitArray(const Expr *expr);
  Value emitConditional(const Expr *expr);
  void emitBind(const Expr *expr);
  Value emitCall(const Expr *expr);

  // Arithmetic.cpp

  Value emitUnary(const Expr *expr);
  Value emitBinary(const Expr *expr);
  Value emitConversion(const Expr *expr);
  Value truncateReal(Value value, const Type *to, bool isChecked);
  Value checkedArithmetic(Arithmetic op, Value lhs, Value rhs, const Type *type);
  void trapIfOverflows(Value condition);

  // Builtins.cpp

  Value emitBuiltin(const Expr *expr);
  Value emitIndex(const Expr *expr);
  Value emitShared(const Expr *expr, llvm::ArrayRef<Value> sizes);
  Value emitAtomic(const Expr *expr, llvm::ArrayRef<Value> arguments);
  Value emitQueueOperation(const Expr *expr, llvm::ArrayRef<Value> arguments);
  Value emitWarpOperation(const Expr *expr, llvm::ArrayRef<Value> arguments);
  void emitBarrier(const Expr *expr);

  ModuleEmitter &module;
  const Function &function;
  llvm::DenseMap<const Variable *, Value> addresses;
  llvm::DenseMap<const Node *, ControlFlow::Target> labels;
  ControlFlow::Target returnTarget, breakTarget, continueTarget;
  Value result;
  /// The bytes of dynamic shared memory that are left. Arrays with a length come from its end.
  Value sharedLeft;
  bool isKernel = false;
};

inline Sign signOf(const Type *type) { return static_cast<Sign>(type->isSigned()); }

/// Gives the ops that are made while it lives the location of a node.
class FunctionEmitter::Located {
public:
  Located(FunctionEmitter &emitter, const Node *node)
      : builder(emitter.builder), outer(builder.getLoc()) {
    builder.setLoc(locate(emitter.module.context, node->position()));
  }
  ~Located() { builder.setLoc(outer); }

private:
  CodeBuilder &builder;
  mlir::Location outer;
};

} // namespace dcc::csharp
