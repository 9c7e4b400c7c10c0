// Builds the scalar, memory and region ops that every source language needs.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace dcc {

enum class Arithmetic : uint8_t { Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Min, Max };
enum class Relation : uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

/// How an integer's bits are read. Signed arithmetic never overflows; unsigned arithmetic wraps.
enum class Sign : bool { Unsigned, Signed };

/// Picks the op for its operands' types, so that a frontend needs no dialect's header.
class CodeBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;

  explicit CodeBuilder(mlir::Location location)
      : ImplicitLocOpBuilder(location, location.getContext()) {}

  /// Loads every dialect that a frontend emits.
  static void loadDialects(mlir::MLIRContext &context);

  Type getPointerType();

  /// `value` as an integer or floating constant, wrapped or rounded to `type`.
  Value constant(Type type, int64_t value);
  Value real(Type type, double value);
  Value real(Type type, const llvm::APFloat &value);
  Value boolean(bool value) { return constant(getI1Type(), value); }
  /// Zero, false or the null pointer.
  Value zero(Type type);
  Value poison(Type type);

  Value arithmetic(Arithmetic op, Value lhs, Value rhs, Sign sign = Sign::Unsigned);
  /// The same, with a constant on the right.
  Value arithmetic(Arithmetic op, Value lhs, int64_t rhs, Sign sign = Sign::Unsigned);
  Value negate(Value value, Sign sign);
  Value invert(Value value) { return arithmetic(Arithmetic::Xor, value, -1); }
  /// Compares numbers or pointers. Only `NotEqual` holds for a NaN.
  Value compare(Relation relation, Value lhs, Value rhs, Sign sign = Sign::Signed);
  Value isNonZero(Value value) { return compare(Relation::NotEqual, value, zero(value.getType())); }
  Value select(Value condition, Value ifTrue, Value ifFalse);
  /// Converts a number, keeping its value or its low bits. `sign` is that of the source, or of the
  /// result if the source is floating.
  Value convert(Value value, Type type, Sign sign = Sign::Unsigned);
  Value bitcast(Value value, Type type);

  Value local(int64_t size, int64_t alignment, llvm::StringRef variable = {});
  Value table(llvm::ArrayRef<int8_t> bytes, int64_t alignment);
  Value offset(Value base, int64_t bytes);
  Value element(Value base, Value index, int64_t elementSize);
  Value distance(Value lhs, Value rhs);
  Value load(Type type, Value address);
  void store(Value value, Value address);
  /// Relaxed atomic accesses, among the threads of the launch.
  Value loadRelaxed(Type type, Value address);
  void storeRelaxed(Value value, Value address);
  /// Reads or writes the low `bytes` bytes of an integer, in pieces of `pieceSize` bytes.
  Value loadPieces(Type type, Value address, int64_t bytes, int64_t pieceSize);
  void storePieces(Value value, Value address, int64_t bytes, int64_t pieceSize);
  void trap(llvm::StringRef message);

  /// An `scf.if` that yields a `type`, or nothing if that is null.
  Value choose(Type type, Value condition, llvm::function_ref<Value()> ifTrue,
               llvm::function_ref<Value()> ifFalse);
  void when(Value condition, llvm::function_ref<void()> body);
  /// Runs `body` for each index from zero up to `count`.
  void repeat(Value count, llvm::function_ref<void(Value index)> body);

  /// A private function with an empty entry block, in no module yet. `result` may be null.
  mlir::Operation *function(llvm::StringRef name, mlir::TypeRange parameters, Type result);
  Value call(mlir::Operation *function, mlir::ValueRange arguments);
  /// Ends a function or a kernel. `result` may be null.
  void finish(Value result);
};

} // namespace dcc
