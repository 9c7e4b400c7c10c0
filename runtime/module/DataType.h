#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dcc::runtime {

struct Field;

/// The type of a by-value parameter or of a span's elements, with its layout in bytes.
struct DataType {
  enum class Kind { Bool, Signed, Unsigned, Float, Vector, Array, Struct };

  static DataType scalar(Kind kind, int64_t size);
  /// A vector or an array.
  static DataType sequence(Kind kind, DataType element, int64_t count);
  static DataType structure(std::string name, int64_t size, int64_t alignment,
                            std::vector<Field> fields);

  bool isScalar() const { return !isSequence() && kind != Kind::Struct; }
  bool isSequence() const { return kind == Kind::Vector || kind == Kind::Array; }
  /// Of a sequence.
  const DataType &element() const;
  int64_t count() const { return size / element().size; }
  /// The scalar or struct inside any number of sequences.
  const DataType &innermost() const { return isSequence() ? element().innermost() : *this; }

  /// As `float32`, `vec<uint8, 4>`, `int16[3]` or `Rule {shift: float32, floor: int16}`.
  std::string str() const;
  bool operator==(const DataType &other) const;

  Kind kind = Kind::Bool;
  int64_t size = 1;
  int64_t alignment = 1;
  /// Of a struct.
  std::string name;
  /// A struct's fields, or a sequence's first element.
  std::vector<Field> fields;
};

struct Field {
  std::string name;
  DataType type;
  int64_t offset = 0;

  bool operator==(const Field &other) const = default;
};

/// Whether the same bytes mean the same. Names may differ.
bool hasSameLayout(const DataType &lhs, const DataType &rhs);

} // namespace dcc::runtime
