#pragma once

#include "runtime/module/DataType.h"
#include "tools/npy/PythonLiteral.h"

namespace dcc::npy {

/// A NumPy data type, or one field of a structured one.
struct Dtype {
  static constexpr char kStructured = '{';
  static constexpr char kRawBytes = 'V';

  /// Reads the `descr` of a header.
  static Result<Dtype> fromDescr(const Literal &descr);

  /// In the notation of `DataType::str`.
  std::string str() const;

  /// NumPy's letter, such as 'f', or `kStructured`.
  char kind = kRawBytes;
  /// Of one item of the subarray.
  int64_t size = 0;
  /// The items in the subarray; 1 if it is none.
  int64_t count = 1;
  bool bigEndian = false;
  /// Without the padding.
  std::vector<Dtype> fields;

  // Of a field.
  std::string name;
  int64_t offset = 0;
};

using Shape = std::vector<int64_t>;

Result<Shape> readShape(const Literal &tuple);
std::string writeShape(const Shape &shape);

/// The product, or INT64_MAX if that is less.
int64_t countItems(const Shape &shape);

/// The dimensions of nested vectors and arrays, outermost first.
Shape shapeOf(const runtime::DataType &type);

/// NumPy's letter for a scalar type.
char kindLetter(const runtime::DataType &scalar);

/// The `descr` with the layout of `type.innermost()`.
std::string descrOf(const runtime::DataType &type);

} // namespace dcc::npy
