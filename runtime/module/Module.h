// A compiled module in memory: what its kernels take, and their code for each backend.
#pragma once

#include "runtime/module/DataType.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dcc::runtime {

/// A size along x, y and z.
using Extent = std::array<int64_t, 3>;

struct Parameter {
  std::string name;
  /// Of the value, or of the span's elements.
  DataType type;
  bool isSpan = false;
  bool readOnly = true;

  bool operator==(const Parameter &other) const = default;
};

struct Kernel {
  /// Qualified, as `image::blur`.
  std::string name;
  std::vector<Parameter> parameters;
  std::optional<Extent> declaredBlock;
  /// Whether it reads any index along x, y and z.
  std::array<bool, 3> readsAxis = {};
  /// Whether its results can depend on how threads are grouped into blocks.
  bool observesBlock = false;
  int64_t staticSharedBytes = 0;
  bool usesDynamicShared = false;

  bool operator==(const Kernel &other) const = default;
};

/// The code for one backend.
struct Image {
  std::string backend;
  /// An LLVM target triple.
  std::string target;
  /// What the device must have, in LLVM's spelling.
  std::vector<std::string> features;
  /// The names of the kernels that it holds.
  std::vector<std::string> kernels;
  std::string bytes;

  bool operator==(const Image &other) const = default;
};

struct Module {
  std::vector<Kernel> kernels;
  std::vector<Image> images;

  bool operator==(const Module &other) const = default;
};

} // namespace dcc::runtime
