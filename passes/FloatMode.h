// How freely floating-point code may be rearranged.
#pragma once

#include "llvm/Support/CommandLine.h"

namespace dcc {

enum class FloatMode : uint8_t { Strict, Default, Fast };

/// The modes' names, for an option.
inline llvm::cl::ValuesClass floatModeValues() {
  return llvm::cl::values(
      clEnumValN(FloatMode::Strict, "strict", "IEEE, with every operation rounded"),
      clEnumValN(FloatMode::Default, "default", "IEEE, with fused multiply-add"),
      clEnumValN(FloatMode::Fast, "fast", "Also reassociation and approximate math"));
}

} // namespace dcc
