#pragma once

#include "tools/npy/Dtype.h"

namespace dcc::npy {

/// Moves items between a file's layout and a kernel's. Only the layout may differ: byte order,
/// padding and the order of fields. No value changes its type.
class Conversion {
public:
  /// A run of scalars, or of raw bytes, within one item.
  struct Step {
    int64_t fileOffset;
    int64_t memoryOffset;
    int64_t scalarBytes;
    int64_t count;
    enum class Action { Copy, SwapBytes, NormalizeBool } action;
  };

  /// The error's cause names the field that differs; it is empty if the types differ as a whole.
  static Result<Conversion> between(const Dtype &file, const runtime::DataType &element);

  /// Whether the two layouts are the same.
  bool isCopy() const;

  void toMemory(const char *fileItem, char *memoryItem) const;
  void toFile(const char *memoryItem, char *fileItem) const;

  int64_t fileItemBytes = 0;
  /// The size of an element, divided by the items that it takes: 4 of them for a `vec<T, 4>`.
  int64_t memoryItemBytes = 0;

private:
  std::vector<Step> steps;
};

} // namespace dcc::npy
