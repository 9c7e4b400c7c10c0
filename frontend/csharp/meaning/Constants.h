// Computes with constants, as the running program would.
#pragma once

#include "frontend/csharp/meaning/Tree.h"

namespace dcc::csharp {

/// An explicit conversion between numbers or enums.
Constant foldConversion(const Constant &value, const Type *from, const Type *to);

/// `type` is that of the left operand. `rhs` is not an integer zero in a division.
Constant foldBinary(Operator op, const Constant &lhs, const Constant &rhs, const Type *type);

Constant foldUnary(Operator op, const Constant &value, const Type *type);

/// Whether the integer type `to` has the value.
bool fits(const Constant &value, const Type *from, const Type *to);

struct Number {
  Type::Kind kind;
  Constant value;
};

/// A numeric literal. Nothing if no type has its value, or it is a `decimal`.
std::optional<Number> parseNumber(StringRef text, bool isReal);

} // namespace dcc::csharp
