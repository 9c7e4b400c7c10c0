// The processor that CPU code is compiled for.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace dcc {

/// Marks a function whose kernel has one thread, and so leaves the lanes to LLVM's loop vectoriser.
inline constexpr char kOneThreadAttribute[] = "dcc-one-thread";

struct CpuTarget {
  std::string triple;
  /// The processor that instructions are scheduled for.
  std::string tuning;
  /// All that the code may use beyond x86-64 or Armv8.0, in LLVM's spelling.
  std::vector<std::string> features;

  /// `name` is `native`, a name that Clang's `-march` takes for x86-64, `armv8-a`, or a name that
  /// its `-mcpu` takes for AArch64.
  static llvm::Expected<CpuTarget> get(llvm::StringRef name);

  [[nodiscard]] bool isArm() const { return triple.starts_with("aarch64"); }

  /// 128, 256 or 512.
  [[nodiscard]] unsigned getVectorBits() const;
};

} // namespace dcc
