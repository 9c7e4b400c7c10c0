// Shorthand for the bookkeeping code that the portable passes add to a kernel.
#pragma once

#include "backends/common/ThreadBuilder.h"

namespace dcc::portable {

using Predicate = mlir::arith::CmpIPredicate;

/// A `local` that holds one value. `dc-promote-locals` turns it into SSA form.
struct Variable {
  mlir::Value address;
  mlir::Type type;
};

struct SyncBuilder : ThreadBuilder {
  using ThreadBuilder::ThreadBuilder;
  static SyncBuilder atStart(mlir::Block &block);
  static SyncBuilder after(mlir::Operation *op);

  Value negate(Value condition);
  /// As `&&`: `second` may be poison where `first` is false.
  Value both(Value first, Value second);
  /// The integer with the same bits.
  Value toBits(Value number);
  /// Truncates an integer, or extends it with zeros.
  Value resize(Value integer, unsigned bits);

  Variable declare(mlir::Type type);
  Variable declare(Value initial);
  Value read(Variable variable);
  void write(Variable variable, Value value);

  /// A new array of i32 in shared memory.
  Value sharedWords(llvm::StringRef name, int64_t count);
  Value wordAt(Value array, Value index);
  Value loadWord(Value address);
  /// These two are atomic, so other threads of the block may access the word at the same time.
  Value loadContended(Value address);
  void storeContended(Value address, Value value);
  void blockBarrier();
};

} // namespace dcc::portable
