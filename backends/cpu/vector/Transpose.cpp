#include "backends/cpu/vector/Transpose.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace dcc::cpu {

/// The elements in a register, and in each of its halves.
static constexpr int64_t kWidth = 8, kHalf = 4;

bool canTranspose(const LaneBuilder &b, int64_t fields, int64_t size) {
  return b.width == kWidth && size == sizeof(float) && (fields == 4 || fields == 8);
}

/// Does the same to each half. In `pattern`, 0 to 3 are of `lhs`, and 4 to 7 of `rhs`.
static Value shuffleHalves(LaneBuilder &b, Value lhs, Value rhs, ArrayRef<int64_t> pattern) {
  SmallVector<int64_t> sources;
  for (int64_t half : {int64_t{0}, kHalf})
    for (int64_t source : pattern)
      sources.push_back(half + source % kHalf + source / kHalf * kWidth);
  // Without a fence, the code generator merges the steps, and then crosses the halves after all.
  Value floats = b.createOrFold<LLVM::BitcastOp>(b.getVectorType(b.getF32Type()),
                                                 vector::ShuffleOp::create(b, lhs, rhs, sources));
  auto fence = LLVM::CallIntrinsicOp::create(b, floats.getType(),
                                             b.getStringAttr("llvm.arithmetic.fence"), floats);
  return b.createOrFold<LLVM::BitcastOp>(lhs.getType(), fence.getResult(0));
}

Parts toFields(LaneBuilder &b, Value records) {
  int64_t count = cast<VectorType>(records.getType()).getDimSize(0) / kWidth;
  // The low halves get the first four records.
  Parts rows;
  for (int64_t row : llvm::seq(count))
    rows.push_back(b.shuffle(
        records, kWidth, [&](int64_t i) { return (i / kHalf * count + row) * kHalf + i % kHalf; }));
  for (int64_t step = 1; step < count; step *= 2) {
    Parts next(count);
    for (int64_t i : llvm::seq(count / 2)) {
      next[i] = shuffleHalves(b, rows[2 * i], rows[2 * i + 1], {0, 2, 4, 6});
      next[count / 2 + i] = shuffleHalves(b, rows[2 * i], rows[2 * i + 1], {1, 3, 5, 7});
    }
    rows = next;
  }
  return rows;
}

Value toRecords(LaneBuilder &b, Parts fields) {
  auto count = static_cast<int64_t>(fields.size());
  for (int64_t step = 1; step < count; step *= 2) {
    Parts next;
    for (int64_t i : llvm::seq(count / 2)) {
      next.push_back(shuffleHalves(b, fields[i], fields[count / 2 + i], {0, 4, 1, 5}));
      next.push_back(shuffleHalves(b, fields[i], fields[count / 2 + i], {2, 6, 3, 7}));
    }
    fields = next;
  }
  return b.shuffle(b.concatenate(fields), count * kWidth, [&](int64_t i) {
    int64_t piece = i / kHalf;
    return piece % count * kWidth + piece / count * kHalf + i % kHalf;
  });
}

} // namespace dcc::cpu
