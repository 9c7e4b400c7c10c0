// NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include "tools/cli/InputFile.h"
#include "tools/cli/OutputFiles.h"
#include "tools/npy/Conversion.h"

namespace dcc::npy {

struct Header {
  /// For a new array of `shape` elements. A vector's lanes are its last dimension.
  static Result<Header> forElements(const runtime::DataType &element, Shape shape);

  /// As the file spells it, in UTF-8.
  std::string descr;
  Dtype dtype;
  Shape shape;
  bool fortranOrder = false;
};

/// Leaves `file` at the data, and refuses it if that is seen to be cut short.
Result<Header> readHeader(cli::InputFile &file);

/// Fills `memory` with the items, in C order.
Status readItems(cli::InputFile &file, const Header &header, const Conversion &conversion,
                 std::span<char> memory);

/// Writes the items in `memory` with the shape and dtype of `header`, in C order.
Status writeArray(cli::OutputFiles &files, const std::string &path, const Header &header,
                  const Conversion &conversion, std::span<const char> memory);

} // namespace dcc::npy
