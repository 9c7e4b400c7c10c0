// Between records in memory and a vector for each field, by shuffles that stay within 128 bits.
// LLVM's own choice for AVX2 crosses the halves of a register at every step.
#pragma once

#include "backends/cpu/vector/LaneBuilder.h"

namespace dcc::cpu {

/// Whether the two below serve records of so many fields of `size` bytes.
bool canTranspose(const LaneBuilder &b, int64_t fields, int64_t size);

/// `records` holds those of one part's lanes. Returns every field.
Parts toFields(LaneBuilder &b, mlir::Value records);

mlir::Value toRecords(LaneBuilder &b, Parts fields);

} // namespace dcc::cpu
