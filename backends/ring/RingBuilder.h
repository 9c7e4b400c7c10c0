// Shorthand for the code that both ring passes add.
#pragma once

#include "backends/portable/threads/SyncBuilder.h"
#include "runtime/abi/ring_abi.h"

#include <cstddef>

namespace dcc::ring {

using portable::Predicate;
using portable::SyncBuilder;
using portable::Variable;

inline constexpr int64_t kIncomingWindow = offsetof(abi::RingControl, incoming);
inline constexpr int64_t kOutgoingWindow = offsetof(abi::RingControl, outgoing);
inline constexpr int64_t kFirst = offsetof(abi::RingWindow, first);
inline constexpr int64_t kCount = offsetof(abi::RingWindow, count);
inline constexpr int64_t kUsed = offsetof(abi::RingWindow, used);
inline constexpr int64_t kStatus = offsetof(abi::RingControl, status);

inline mlir::Value offsetBy(SyncBuilder &b, mlir::Value base, int64_t bytes) {
  return b.createOrFold<OffsetOp>(base, b.i32(bytes), 1);
}

/// The type in which a frame holds a number. Some targets are slow, or need a feature, to access
/// less than a word.
inline mlir::Type getWordType(mlir::Type type) {
  return mlir::IntegerType::get(type.getContext(), std::max(32U, type.getIntOrFloatBitWidth()));
}

inline mlir::Value toWord(SyncBuilder &b, mlir::Value number) {
  return b.resize(b.toBits(number), getWordType(number.getType()).getIntOrFloatBitWidth());
}

inline mlir::Value fromWord(SyncBuilder &b, mlir::Type type, mlir::Value word) {
  return b.createOrFold<mlir::arith::BitcastOp>(type, b.resize(word, type.getIntOrFloatBitWidth()));
}

/// A writable span of unsigned words.
inline mlir::Value appendSpan(KernelOp kernel, llvm::StringRef name, unsigned bits) {
  mlir::Builder b(kernel);
  return kernel.appendParameter(name, b.getType<SpanType>(b.getIntegerType(bits, false), false));
}

/// Puts all of the kernel under a condition, which the caller is to set.
inline mlir::scf::IfOp moveBodyIntoBranch(KernelOp kernel) {
  mlir::Block &body = kernel.front();
  SyncBuilder b = SyncBuilder::atStart(body);
  auto branch = mlir::scf::IfOp::create(b, b.boolean(true));
  branch.thenBlock()->getOperations().splice(branch.thenBlock()->begin(), body.getOperations(),
                                             std::next(branch->getIterator()),
                                             body.getTerminator()->getIterator());
  return branch;
}

} // namespace dcc::ring
